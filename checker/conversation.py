"""Questions about requests: which conversation one belongs to, what it answers, and how it differs from the last."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from checker.api.arguments import is_server_tool
from checker.api.untrusted import Json, as_dict, as_list, as_text, blocks_of, text_of
from checker.transcript import Home, Origin, Turn

_MAX_TOOLS = 500


class Placed(NamedTuple):
    message: int
    position: int
    block: Json


def client_tools(body: Json) -> list[Json]:
    tools = map(as_dict, as_list(body.get("tools"))[:_MAX_TOOLS])
    return [tool for tool in tools if as_text(tool.get("name")) and not is_server_tool(tool)]


def server_tools(body: Json) -> list[Json]:
    return [tool for tool in map(as_dict, as_list(body.get("tools"))[:_MAX_TOOLS]) if is_server_tool(tool)]


def tool_choice(body: Json) -> Json:
    return as_dict(body.get("tool_choice"))


def placed(messages: list[Json], kind: str | None = None, role: str | None = None) -> Iterator[Placed]:
    for at, message in enumerate(messages):
        if role is None or as_dict(message).get("role") == role:
            yield from (Placed(at, i, b) for i, b in enumerate(blocks_of(message)) if kind in (None, b.get("type")))


def result_for(request: Turn | None, call_id: str) -> Placed | None:
    results = placed(request.messages, "tool_result") if request else ()
    return next((result for result in results if result.block.get("tool_use_id") == call_id), None)


def result_text(block: Json) -> str:
    content = block.get("content")
    return text_of(block) if isinstance(content, str | list) else str(content)


def is_flagged(block: Json) -> bool:
    return bool(block.get("is_error")) or block.get("status") == "failed"


def shared_prefix(earlier: list[Json], later: list[Json]) -> int:
    if later[: len(earlier)] == earlier:
        return len(earlier)
    return next((at for at, pair in enumerate(zip(earlier, later, strict=False)) if pair[0] != pair[1]), len(later))


def might_help(stopped: Turn, request: Json) -> bool:
    """Whether a request that follows a bad stop changes something that could get a better reply."""
    before, messages = stopped.body, as_list(request.get("messages"))
    if any(request.get(key) != before.get(key) for key in ("model", "max_tokens", "system", "stop_sequences")):
        return True
    added = messages[shared_prefix(stopped.messages, messages) :]
    if len(messages) - len(added) < len(stopped.messages) and len(messages) <= len(stopped.messages):
        return True  # trimmed or reworded
    ends_with_user = bool(added) and as_dict(added[-1]).get("role") == "user"
    if stopped.stop in ("refusal", "model_context_window_exceeded"):
        return ends_with_user and bool(stopped.calls)
    return ends_with_user


def place_of(body: Json, origin: Origin, turns: list[Turn]) -> Literal["same", "aside", "next"]:
    """Is this request part of the graded conversation, a side errand such as a subagent, or whatever comes after?"""
    last, messages = turns[-1], as_list(body.get("messages"))
    carries_calls = _carries_our_calls(messages, turns)
    if origin.task != last.origin.task and not carries_calls and origin.stack[-1:] != last.origin.stack[-1:]:
        return "aside"  # the same loop, run for several questions at once
    if last.status != 200:
        return "same" if origin.lines == last.origin.lines or _opens_alike(messages, turns) else "next"
    if not client_tools(body) or tool_choice(body).get("type") == "none":
        is_follow_up = carries_calls and last.stop != "end_turn"
        return "same" if is_follow_up or origin.lines == last.origin.lines != [] else "aside"
    if _has_left_the_loop(messages, origin, turns):
        return "next"
    if carries_calls or _opens_alike(messages, turns):
        return "same"
    if origin.lines == last.origin.lines and (len(turns) > 1 or _mentions_tool_output(messages, last)):
        return "same" if origin.stack or last.stop == "tool_use" else "next"
    return "aside" if last.stop == "tool_use" and origin.lines != last.origin.lines else "next"


def _carries_our_calls(messages: list[Json], turns: list[Turn]) -> bool:
    issued = {call.id for turn in turns for call in turn.calls}
    blocks = (block for message in reversed(messages) for block in blocks_of(message))
    return any(as_text(block.get("tool_use_id") or block.get("id")) in issued for block in blocks)


def _opens_alike(messages: list[Json], turns: list[Turn]) -> bool:
    return bool(messages and turns[0].messages) and text_of(messages[0]) == text_of(turns[0].messages[0])


def _has_left_the_loop(messages: list[Json], origin: Origin, turns: list[Turn]) -> bool:
    last = as_dict(messages[-1]) if messages else {}
    if last.get("role") != "user" or not text_of(last) or len(turns) < 2:
        return False
    home = Home.between(turns[-2].origin, turns[-1].origin)
    if home is None or home.holds(origin):
        return False
    # From only two requests, a retry loop around the second can be taken for the agent loop.
    has_results = any(block.get("type") == "tool_result" for block in blocks_of(last))
    return not (has_results and turns[-1].stop == "tool_use")


def _mentions_tool_output(messages: list[Json], last: Turn) -> bool:
    """A loop that replaces its history with the tool's output, as opposed to a script that asks its next question."""
    if last.stop != "tool_use" or len(messages) != 1:
        return last.stop == "tool_use"
    text = str(messages[0])
    outputs = [(call.returned or "").strip("'\"{}[]")[:30] for call in last.after.calls if call.carries]
    clues = ["result", *(call.name for call in last.calls), *outputs]
    return any(clue and clue in text for clue in clues)
