"""The scripted fake Messages API for one run. It knows nothing of pipes or sockets."""

import json
from dataclasses import dataclass, field

from pydantic import BaseModel, Field
from pydantic_core import from_json

from checker.api.errors import REQUEST_ID, error_body, error_headers
from checker.api.streaming import event_stream
from checker.api.threads import Threads
from checker.api.untrusted import Json, as_dict, as_list, text_of
from checker.api.validation import Advice, Rejection, Validator, advice
from checker.conversation import client_tools, might_help, place_of, server_tools, shared_prefix, tool_choice
from checker.facts import Facts, Plan
from checker.replies import ANSWER, Composer
from checker.scenario import MAX_ROUNDS, Reply, Scenario
from checker.transcript import Activity, Ending, Guessed, Name, Origin, Transcript, Turn

_MAX_EXTRA_REPLIES = 5  # once the script has run out
_MAX_REJECTIONS = 3
_MAX_ASIDES = 150
_MAX_REQUEST_CHARACTERS = 48_000_000  # in one run
_PREFILL = "A request ends with Claude's own last reply. Models from 4.6 on reject that as a prefill."


class Request(BaseModel):
    path: Name
    body: str
    headers: dict[str, str] = Field(default={}, max_length=100)
    """With lower-case names."""
    origin: Origin = Field(default_factory=Origin)


@dataclass
class Response:
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    body: str = ""
    turn: Turn | None = None
    """Set if this is part of the graded conversation."""
    text: str = ""
    stop: bool = False
    """There is no reply: end the program."""


class Fake:
    def __init__(self, scenario: Scenario, plan: Plan | None = None, facts: Facts | None = None) -> None:
        self.scenario, self.plan, self._facts = scenario, plan or Plan(), facts or Facts()
        self._script = scenario.script()
        self._step = 0
        self._composer = Composer(self.plan, self._facts)
        self._validator, self._threads = Validator(), Threads()
        self._turns: list[Turn] = []
        self._asides: list[Json] = []
        self._opening = Activity()
        self._traits: set[str] = set()
        self._characters = 0
        self._ending: Ending | None = None

    def observe(self, activity: Activity) -> None:
        """Note what the program did since the last reply."""
        if self._turns:
            last = self._turns[-1]
            last.after = last.after.followed_by(activity) if self._asides else activity
        else:
            self._opening = self._opening.followed_by(activity)

    def respond(self, request: Request) -> Response:
        self._characters += len(request.body)
        if self._ending or self._characters > _MAX_REQUEST_CHARACTERS:
            return self._stop(Ending(kind="too-large"))
        sent = _parsed(request.body)
        expanded = self._threads.expand(sent)
        body = sent if isinstance(expanded, Rejection) else expanded
        if request.path.endswith("/count_tokens"):
            return self._aside(body, {"input_tokens": len(request.body) // 4})
        match self._place_of(body, request.origin):
            case "aside":
                return self._aside(body)
            case "next":
                opening = text_of(as_list(body.get("messages"))[-1:] and body["messages"][-1])
                return self._stop(Ending(kind="moved-on", value=opening[:500], line=request.origin.line_of(None)))
        if self._has_seen_enough():
            return self._stop(Ending(kind="stopped", line=request.origin.line_of(None)))
        self._note_traits(request, body)
        return self._take_turn(Turn(len(self._turns) + 1, body, request.origin), expanded)

    def transcript(self, ending: Ending, guessed: Guessed | None = None) -> Transcript:
        """`ending` is what the runner saw, which gives way to the fake's own reason for stopping the run."""
        ending = self._ending.model_copy(update={"state": ending.state}) if self._ending else ending
        parts = self._turns, self._opening, ending, guessed or Guessed(), self._asides, frozenset(self._traits)
        return Transcript(self.scenario, *parts)

    def _place_of(self, body: Json, origin: Origin) -> str:
        if self._turns:
            return place_of(body, origin, self._turns)
        offers_tools = client_tools(body) and tool_choice(body).get("type") != "none"
        is_malformed = "tools" in body and body["tools"] and not server_tools(body) and not client_tools(body)
        return "same" if (offers_tools or is_malformed) and self.plan.starts_at(origin) else "aside"

    def _has_seen_enough(self) -> bool:
        is_runaway = self._step >= MAX_ROUNDS and self._script[min(self._step, len(self._script)) - 1].calls
        rejections = sum(turn.rejection is not None for turn in self._turns[-_MAX_REJECTIONS:])
        is_over = self._step >= len(self._script) + _MAX_EXTRA_REPLIES or len(self._turns) > 2 * len(self._script) + 10
        return bool(is_runaway) or is_over or rejections >= _MAX_REJECTIONS

    def _stop(self, ending: Ending) -> Response:
        self._ending = self._ending or ending
        return Response(stop=True)

    def _note_traits(self, request: Request, body: Json) -> None:
        self._traits.add("agent-sdk" if "x-looplab-agent-sdk" in request.headers else "messages-api")
        if "ToolRunner" in request.headers.get("x-stainless-helper", ""):
            self._traits.add("tool-runner")
        if body.get("stop_sequences"):
            self._traits.add("stop-sequences")
        if server_tools(body):
            self._traits.add("server-tools")

    def _take_turn(self, turn: Turn, expanded: Json | Rejection) -> Response:
        previous = self._turns[-1] if self._turns else None
        if previous and isinstance(turn.body.get("messages"), list):
            shared = shared_prefix(previous.messages, turn.messages)
            turn.messages[:shared] = previous.messages[:shared]  # one copy of a long history
        else:
            shared = 0
        self._turns.append(turn)
        turn.rejection = expanded if isinstance(expanded, Rejection) else self._validator.check(turn.body)
        turn.advice = advice(turn.body, resumed=self._validator.resumes(turn.body), start=shared)
        if turn.rejection and self._is_only_a_prefill(turn, turn.rejection):
            turn.rejection, turn.advice = None, [Advice("model-dependent", _PREFILL)]
        if turn.rejection:
            return self._error(turn, 400, turn.rejection.message)
        scripted = self._next_reply(turn, previous)
        if scripted.error:
            return self._error(turn, scripted.error)
        self._composer.compose(turn, scripted, answered_before=previous is not None and previous.is_answer)
        self._step -= turn.instead == "no-tools"
        self._validator.issued(turn.reply)
        response = self._message(turn.body, turn.reply, any(call.scripted.cut_off for call in turn.calls))
        response.turn = turn
        response.headers |= {"x-looplab-subtype": scripted.subtype} if scripted.subtype else {}
        return response

    def _is_only_a_prefill(self, turn: Turn, rejection: Rejection) -> bool:
        """Whether the API refuses it depends on the model, so it is a note; asking again and again is the fault."""
        follows_bad_stop = len(self._turns) > 1 and self._turns[-2].stop not in ("tool_use", "")
        ends_with_reply = bool(turn.messages) and as_dict(turn.messages[-1]).get("role") == "assistant"
        resends_the_reply = follows_bad_stop and ends_with_reply and rejection.kind == "unanswered-call"
        already_allowed = any(note.message == _PREFILL for earlier in self._turns[-2:-1] for note in earlier.advice)
        return rejection.kind == "prefill" or resends_the_reply or already_allowed

    def _next_reply(self, turn: Turn, previous: Turn | None) -> Reply:
        """A bad stop is repeated only for as long as the loop changes nothing that would help."""
        if previous and previous.stop not in ("tool_use", "end_turn", "") and might_help(previous, turn.body):
            while 0 < self._step < len(self._script) and self._script[self._step] is self._script[self._step - 1]:
                self._step += 1
        self._step += 1
        return self._script[min(self._step, len(self._script)) - 1]

    def _aside(self, body: Json, fixed: Json | None = None) -> Response:
        self._asides.append({key: body.get(key) for key in ("tools", "tool_choice")})
        if len(self._asides) > (_MAX_ASIDES if self._turns else _MAX_ASIDES // 5):
            return self._stop(Ending(kind="moved-on"))
        if fixed:
            return Response(200, {"content-type": "application/json"}, json.dumps(fixed))
        turn = Turn(500 + len(self._asides), body, Origin())
        Composer(Plan(), self._facts).compose(turn, Reply(text=ANSWER))
        turn.reply["usage"] |= {"input_tokens": 100, "output_tokens": 20}
        return self._message(body, turn.reply)

    def _message(self, body: Json, message: Json, cut_off: bool = False) -> Response:
        self._threads.remember(body, message)
        kind, text = "application/json", json.dumps(message)
        if body.get("stream"):
            kind, text = "text/event-stream", event_stream(message, cut_off)
        return Response(200, {"content-type": kind, "request-id": REQUEST_ID}, text, text=text_of(message))

    def _error(self, turn: Turn, status: int, message: str | None = None) -> Response:
        turn.status, turn.reply = status, error_body(status, message)
        return Response(status, error_headers(status), json.dumps(turn.reply))


def _parsed(text: str) -> Json:
    try:
        return as_dict(from_json(text))
    except ValueError:
        return {}
