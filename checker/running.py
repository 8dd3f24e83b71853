"""Runs a paste in the sandbox: one child reads it, then a fresh child plays each scenario against its fake."""

from collections.abc import Awaitable, Callable

from pydantic import BaseModel, ValidationError

from checker.api.untrusted import Json
from checker.facts import Facts
from checker.fake import Fake, Request, Response
from checker.sandbox import Child, ChildEnded, Children
from checker.transcript import Activity, Ending, Guessed, IssuedCall, Line, Name, Transcript

Runner = Callable[[Fake], Awaitable[Transcript]]
"""Runs the learner's program once, against this fake."""

_ENDINGS = {"cpu": "busy", "wall": "stalled", "memory": "memory", "flood": "flood"}


class Prepared(BaseModel):
    program: str = ""
    facts: Facts = Facts()
    unreadable: Name | None = None
    line: Line | None = None


class _Message(BaseModel):
    activity: Activity
    request: Request | None = None
    ending: Ending | None = None
    guessed: Guessed | None = None


async def prepare(children: Children, code: str) -> Prepared:
    async with children.child() as child:
        await child.send({"paste": code})
        try:
            return Prepared.model_validate(await child.receive())
        except ChildEnded as ended:
            if ended.cause == "crash" and "Traceback" in ended.detail and "FrameTooLarge" not in ended.detail:
                raise  # no pasted code has run, so the fault is ours
            return Prepared(unreadable="This code is too intricate to read in time. Paste just the loop and its tools.")


def sandboxed(children: Children, program: str) -> Runner:
    async def run(fake: Fake) -> Transcript:
        async with children.child() as child:
            plan = fake.plan
            start = {"entry": plan.entry, "rescuing": list(plan.rescuing), "supplies_tools": plan.supplies_tools}
            await child.send({"program": program} | start)
            try:
                return await _converse(child, fake)
            except ChildEnded as ended:
                return fake.transcript(Ending.model_validate({"kind": _ENDINGS.get(ended.cause, "died")}))
            except ValidationError:
                return fake.transcript(Ending(kind="died"))

    return run


async def _converse(child: Child, fake: Fake) -> Transcript:
    stopped = False
    while True:
        message = _Message.model_validate(await child.receive())
        if not stopped:
            fake.observe(message.activity)
        if message.request is None or stopped:
            return fake.transcript(message.ending or Ending(kind="died"), message.guessed)
        response = fake.respond(message.request)
        stopped = response.stop
        await child.send(_for_the_child(response))


def _for_the_child(response: Response) -> Json:
    turn = response.turn
    calls = [_call_for_the_child(call) for call in turn.calls] if turn else []
    # A short task takes seconds and a runaway over an hour, so that a deadline bites only in a runaway.
    seconds = 1 + 0.75 * turn.number if turn else 1
    return vars(response) | {"turn": None, "main": turn is not None, "calls": calls, "seconds": seconds}


def _call_for_the_child(call: IssuedCall) -> Json:
    return call._asdict() | {
        "scripted": None,
        "unknown": call.scripted.unknown,
        "is_meant_to_fail": call.is_meant_to_fail,
    }
