"""Size-limited JSON frames: four bytes of length, then one object."""

import json
import socket
import struct
import threading
from typing import Any

MAX_FRAME_BYTES = 4 * 1024 * 1024
HEADER = struct.Struct("!I")

# Our own instances, which code that patches the `json` module does not reach.
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_from_json = json.JSONDecoder().decode


class FrameTooLarge(ValueError):
    pass


def frame(message: dict[str, Any], limit: int = MAX_FRAME_BYTES) -> bytes:
    body = _to_json(message).encode(errors="replace")
    if len(body) > limit:
        raise FrameTooLarge(f"A message of {len(body):,} bytes is over the limit of {limit:,}.")
    return HEADER.pack(len(body)) + body


class Pipe:
    """The blocking end of a connection. It trusts the other end."""

    def __init__(self, connection: socket.socket, limit: int = MAX_FRAME_BYTES) -> None:
        self._connection = connection
        self._limit = limit
        self._sending = threading.Lock()

    def fileno(self) -> int:
        return self._connection.fileno()

    def send(self, message: dict[str, Any]) -> None:
        data = frame(message, self._limit)
        with self._sending:
            self._connection.sendall(data)

    def receive(self) -> dict[str, Any]:
        message: dict[str, Any] = _from_json(self.receive_bytes().decode())
        return message

    def receive_bytes(self) -> bytes:
        return self._read(*HEADER.unpack(self._read(HEADER.size)))

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (more := self._connection.recv(size - len(data), socket.MSG_WAITALL)):
                raise EOFError("The other end closed the pipe.")
            data += more
        return data
