"""The child's half of the start-up proof: tries what must be refused, on targets made for the purpose."""

import os
import resource
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from checker.sandbox.pipe import Pipe


def main(pipe: Pipe) -> None:
    targets = pipe.receive()
    probes = _probes(Path(targets["file"]), targets["listener"])
    Path("own").write_text("The scratch folder must work.")
    Path("own").unlink()
    pipe.send({"allowed": [name for name, probe in probes.items() if not _refused(probe)]})


def _probes(file: Path, listener: str) -> dict[str, Callable[[], object]]:
    everywhere: dict[str, Callable[[], object]] = {
        "read a file": file.read_bytes,
        "write a file": lambda: file.write_text("changed"),
        "create a file": file.with_name("new").touch,
        "list a folder": lambda: list(file.parent.iterdir()),
        "use TCP": lambda: socket.socket().bind(("127.0.0.1", 0)),
    }
    if sys.platform == "darwin":
        return everywhere
    return everywhere | {
        "change a file's mode": lambda: file.chmod(0o600),
        "use UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).bind(("127.0.0.1", 0)),
        "reach a Unix socket": lambda: socket.socket(socket.AF_UNIX).connect(listener),
        "signal a process": lambda: os.kill(os.getppid(), 0),
        "read a process's environment": Path(f"/proc/{os.getppid()}/environ").read_bytes,
        "reach a process's limits": lambda: resource.prlimit(os.getppid(), resource.RLIMIT_CPU),
        "start a process": lambda: os.fork() or os._exit(0),
    }


def _refused(probe: Callable[[], object]) -> bool:
    """Failing for any other reason proves nothing."""
    try:
        probe()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False
