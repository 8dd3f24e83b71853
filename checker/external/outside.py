"""The fake for a program that is seen only from outside, with no call stack to tell its conversations apart."""

from collections.abc import Mapping

from checker.api.untrusted import Json, as_list, text_of
from checker.conversation import client_tools, placed
from checker.facts import Facts, Plan
from checker.fake import Fake
from checker.replies import Composer
from checker.scenario import Call, Scenario
from checker.transcript import IssuedCall, Origin, Turn


class _GivenInputs(Composer):
    def __init__(self, plan: Plan, inputs: Mapping[str, Json]) -> None:
        super().__init__(plan, Facts())
        self._inputs = inputs

    def _call(self, turn: Turn, scripted: Call, position: int) -> IssuedCall:
        if scripted.input is None:
            name = self._tool(turn.body, scripted, position)["name"]
            scripted = scripted.model_copy(update={"input": self._inputs.get(name)})
        return super()._call(turn, scripted, position)


class OutsideFake(Fake):
    def __init__(self, scenario: Scenario, plan: Plan | None = None, inputs: Mapping[str, Json] | None = None) -> None:
        """`inputs` are arguments, by tool name, to send in every call in place of made-up ones."""
        super().__init__(scenario, plan)
        self._composer = _GivenInputs(self.plan, inputs or {})

    def _place_of(self, body: Json, origin: Origin) -> str:
        if self._turns and _is_a_subagent(body, self._turns):
            return "aside"
        if _is_another_question(body, self._turns):
            return "next"
        return super()._place_of(body, origin)


def _is_a_subagent(body: Json, turns: list[Turn]) -> bool:
    """A conversation of its own, with other tools or instructions, while the loop's tools are running."""
    first, last, messages = turns[0], turns[-1], as_list(body.get("messages"))
    if last.stop != "tool_use" or not messages or any(placed(messages, "tool_result")):
        return False
    is_set_up_alike = client_tools(body) == client_tools(last.body) and body.get("system") == last.body.get("system")
    return not is_set_up_alike and _text_at(messages, 0) != _text_at(first.messages, 0)


def _is_another_question(body: Json, turns: list[Turn]) -> bool:
    """After two answers in a row, a loop that cannot stop repeats its nudge, and a scripted chat asks something new."""
    if len(turns) < 2 or not all(turn.stop == "end_turn" for turn in turns[-2:]):
        return False
    return _text_at(as_list(body.get("messages")), -1) != _text_at(turns[-1].messages, -1)


def _text_at(messages: list[Json], index: int) -> str:
    return text_of(messages[index]) if messages else ""
