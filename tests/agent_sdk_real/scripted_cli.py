"""A transport for the real package that stands where Claude Code would, so that no program starts."""

import asyncio
import json

from claude_agent_sdk import ProcessError, Transport


class ScriptedCli(Transport):
    """`script(cli)` runs when the prompt arrives. It sends frames, and the last is the result."""

    def __init__(self, script):
        self._script = script
        self._frames = asyncio.Queue()
        self._waiting = {}
        self._failed = False
        self.hooks = {}

    def send(self, frame):
        self._failed = bool(frame.get("is_error"))
        self._frames.put_nowait(frame)

    async def ask(self, **request):
        request_id = str(len(self._waiting))
        self._waiting[request_id] = asyncio.get_running_loop().create_future()
        self.send({"type": "control_request", "request_id": request_id, "request": request})
        return (await self._waiting[request_id])["response"]

    async def mcp(self, server, method, **params):
        message = {"jsonrpc": "2.0", "id": len(self._waiting), "method": method, "params": params}
        return (await self.ask(subtype="mcp_message", server_name=server, message=message))["mcp_response"]["result"]

    async def write(self, data):
        frame = json.loads(data)
        if frame["type"] == "control_request":
            self.hooks = frame["request"].get("hooks")
            response = {"subtype": "success", "request_id": frame["request_id"], "response": {}}
            self.send({"type": "control_response", "response": response})
        elif frame["type"] == "control_response":
            self._waiting[frame["response"]["request_id"]].set_result(frame["response"])
        else:
            self._task = asyncio.create_task(self._script(self))
            self._task.add_done_callback(lambda _: self._frames.put_nowait(None))

    async def read_messages(self):
        while frame := await self._frames.get():
            yield frame
        self._task.result()
        if self._failed:
            raise ProcessError("Command failed", exit_code=1)

    def is_ready(self):
        return True

    async def connect(self): ...

    async def end_input(self): ...

    async def close(self): ...
