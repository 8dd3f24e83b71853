"""Turns YAML's syntax errors into cause and cure.

A parser stops at its first error. To report them all, each faulty line is patched up and reading goes on. The patched
text is never served: a file with an error is refused whole.
"""

import re
from dataclasses import dataclass

import yaml

from looplab.bank.limits import TOO_DEEP, Refused
from looplab.bank.nodes import Node, TreeBuilder
from looplab.bank.problem import Problems, quoted
from looplab.bank.question import Option, Question

QUOTE_IT = "Put the text in quotes, or write `|` and put it on the lines below."

_FIELD_NAMES = "|".join([*Question.model_fields, *Option.model_fields])
_FIELD = re.compile(rf"(?P<lead>\s*(?P<dash>-\s+)?)(?P<name>{_FIELD_NAMES}):(?:\s+|$)(?P<value>.*)", re.IGNORECASE)
_SQUEEZED = re.compile(rf"^(\s*(?:- +)?(?:{_FIELD_NAMES}):(?=\S)|\s*-(?=(?:{_FIELD_NAMES}):|\{{))")
_NOT_A_COLON = re.compile(rf"^(\s*(?:- +)?(?:{_FIELD_NAMES})) ?([：=;])")
_WORD_PROCESSOR_DASH = re.compile(r"^(\s*)[–—•*](?=\s)")
_LOOK_BACK = 200


@dataclass(frozen=True)
class _Stop:
    """Where the parser gave up, and where the thing that it was reading began."""

    line: int
    column: int
    problem: str
    context: str
    context_line: int


@dataclass(frozen=True)
class _Repair:
    line: int
    message: str
    patched: str


def parse(lines: list[str], problems: Problems) -> list[Node]:
    builder = TreeBuilder()
    while True:
        try:
            builder.read(lines)
        except yaml.MarkedYAMLError as error:
            if not _carry_on(lines, _stop(error, builder, len(lines)), builder, problems):
                return builder.entries
        except Refused as refused:
            # Reading again counts towards the limit on values, so the file itself may be within it.
            if problems.errors and str(refused) != TOO_DEEP:
                raise Refused(
                    refused.line, "Reading stopped here. Mend the mistakes above, then check again."
                ) from None
            raise
        else:
            return builder.entries


def _stop(error: yaml.MarkedYAMLError, builder: TreeBuilder, last_line: int) -> _Stop:
    assert error.problem_mark
    line = min(builder.line_of(error.problem_mark), last_line)
    context_line = min(builder.line_of(error.context_mark or error.problem_mark), last_line)
    if "simple key" in (error.context or ""):
        line = context_line
    return _Stop(line, error.problem_mark.column, error.problem or "", error.context or "", context_line)


def _carry_on(lines: list[str], stop: _Stop, builder: TreeBuilder, problems: Problems) -> bool:
    if "nesting" in stop.problem:  # the parser looks ahead, so it can meet its own limit before we meet ours
        raise Refused(stop.line, TOO_DEEP)
    repair = _quoting(lines, stop, builder) or _spacing(lines, stop) or _special_text(lines, stop)
    repair = repair or _indentation(lines, stop) or _loose_text(lines, stop)
    if repair and repair.patched != lines[repair.line - 1]:
        problems.syntax_error(repair.line, repair.message)
        lines[repair.line - 1] = repair.patched
        return True
    if "flow" in stop.context:
        problems.syntax_error(stop.context_line, "A `{` or `[` opens here and is not closed. Close it. " + QUOTE_IT)
    else:
        problems.syntax_error(
            stop.line,
            f"YAML cannot read {quoted(lines[stop.line - 1])} here ({stop.problem}). "
            "Check that it lines up with the lines around it, and that text with punctuation is in quotes.",
        )
    return _skip_question(lines, stop.line, builder)


def _skip_question(lines: list[str], line: int, builder: TreeBuilder) -> bool:
    dash = re.match(r" *- ", lines[builder.resume_line - 1])
    starts = ("---", dash[0]) if dash else ("---",)
    following = next((index for index in range(line, len(lines)) if lines[index].startswith(starts)), None)
    if following is not None:
        builder.resume_line = following + 1
    return following is not None


def _quoting(lines: list[str], stop: _Stop, builder: TreeBuilder) -> _Repair | None:
    if "escape" in stop.problem or "hexdecimal" in stop.problem:
        message = "Inside double quotes, `\\` starts an escape. Write `\\\\`, or use single quotes."
        return _Repair(stop.line, message, lines[stop.line - 1].replace("\\", "/"))
    last = builder.last_scalar
    if "quoted scalar" in stop.context:
        line = stop.context_line
    elif last and last.style in ("'", '"') and last.line < last.end_line == stop.line:
        line = last.line
    else:
        return None
    return _Repair(line, "A quote opens here and is not closed. Close it.", re.sub("['\"]", "", lines[line - 1]))


def _spacing(lines: list[str], stop: _Stop) -> _Repair | None:
    # A line that is not `name: value` reads as text, so the parser may only stumble on the next.
    for line in (stop.line, max(stop.line - 1, 1)):
        text = lines[line - 1]
        if squeezed := _SQUEEZED.match(text):
            return _Repair(line, f"{quoted(squeezed[0])} needs a space after it.", _SQUEEZED.sub(r"\1 ", text))
        if other := _NOT_A_COLON.match(text):
            message = f"A field's name ends with `:` and a space, not with {quoted(other[2])}. Retype it."
            return _Repair(line, message, _NOT_A_COLON.sub(r"\1: ", text))
        if (dash := _WORD_PROCESSOR_DASH.match(text)) and _FIELD.match(patched := f"{dash[1]}-{text[dash.end() :]}"):
            return _Repair(line, f"This item starts with {quoted(dash[0])}. Use a plain hyphen, `-`.", patched)
    text = lines[stop.line - 1]
    if "\t" in text[: len(text) - len(text.lstrip(" \t-"))]:
        patched = re.sub(r"^-\s+", "- ", text.lstrip())
        message = "This line is indented with a tab, which YAML does not allow. Use spaces."
        return _Repair(stop.line, message, " " * _expected_indent(lines, stop.line, patched) + patched)
    return None


def _special_text(lines: list[str], stop: _Stop) -> _Repair | None:
    """Text with a character that means something to YAML."""
    text = lines[stop.line - 1]
    before, character, after = text[: stop.column], text[stop.column : stop.column + 1], text[stop.column + 1 :]
    field = _FIELD.match(text)
    if field and field["value"] and stop.column >= field.start("value"):
        value = field["value"]
        if value[0] in "'\"":
            cause = f"The quotes around {quoted(value)} end before the text does. Write `|` and put it below."
        elif value[0] in "`@%*&!|>[]{},-?":
            cause = (
                f"Unquoted text cannot start with {'a backtick' if value[0] == '`' else quoted(value[0])}. {QUOTE_IT}"
            )
        else:
            cause = f"The colon in {quoted(value)} reads as the start of another field. {QUOTE_IT}"
        return _Repair(stop.line, cause, text[: field.start("value")] + "text" + _harmless(value))
    if not field and character.strip() and re.search(r"[{\[]", before):
        cause = f"Inside brackets, YAML stops at {quoted(character + after, 20)}. Put that field's text in quotes"
        return _Repair(stop.line, f"{cause}, and a comma between fields.", f"{before}x{after}")
    if not field and character == ":":
        return _Repair(stop.line, f"The colon in {quoted(text)} reads as a new field. {QUOTE_IT}", f"{before};{after}")
    return None


def _indentation(lines: list[str], stop: _Stop) -> _Repair | None:
    text = lines[stop.line - 1]
    body = text.lstrip()
    if not (_FIELD.match(body) or body.startswith("- {")):
        return None
    found, expected = len(text) - len(body), _expected_indent(lines, stop.line, body)
    message = f"This line does not line up with those above: its indent is {found}. Use {expected} spaces."
    return _Repair(stop.line, message, " " * expected + body) if found != expected else None


def _loose_text(lines: list[str], stop: _Stop) -> _Repair | None:
    text = lines[stop.line - 1]
    if _FIELD.match(text) or "flow" in stop.context or not text.strip():
        return None
    if item := re.match(r"\s*- +(?=[`@%*'\"])", text):
        return _Repair(stop.line, f"This item has punctuation that YAML reads. {QUOTE_IT}", item[0] + _harmless(text))
    loose = "This code fence" if text.lstrip().startswith("```") else quoted(text)
    message = (
        f"{loose} belongs to no field. If it continues the text above, write `|` after that field's name and "
        "indent all of the text below it. If it is a remark, start it with `#`."
    )
    return _Repair(stop.line, message, "")


def _harmless(text: str) -> str:
    return re.sub(r"\W", "_", text)


def _expected_indent(lines: list[str], line: int, body: str) -> int:
    """Line a field or an item up with the nearest one of its kind above."""
    above = [text for text in reversed(lines[max(line - 1 - _LOOK_BACK, 0) : line - 1]) if text.strip()]
    field, is_item = _FIELD.match(body), body.startswith("- ")
    if not (field or is_item):
        previous = above[0] if above else ""
        opener = _FIELD.match(previous)
        return len(opener["lead"]) + 2 if opener else len(previous) - len(previous.lstrip())
    of_question = bool(field and field["name"].lower() in Question.model_fields)
    for text in above:
        other = _FIELD.match(text)
        if is_item and not of_question:
            if text.lstrip().startswith("- "):
                return text.index("-")
            if other and other["name"] in ("options", "sources"):
                return len(other["lead"]) + 2
        elif other and (other["name"].lower() in Question.model_fields) == of_question:
            return max(len(other["lead"]) - 2 * is_item, 0)
    return 0
