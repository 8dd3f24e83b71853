"""One question file in; its questions, or every mistake in it, out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from looplab.bank.fields import QuestionReader
from looplab.bank.limits import MAX_BYTES, MAX_MEGABYTES, Refused
from looplab.bank.nodes import Mapping, Node, Scalar, Sequence
from looplab.bank.problem import Problem, Problems
from looplab.bank.question import Question
from looplab.bank.syntax import parse
from looplab.bank.tidying import clean_lines


@dataclass(frozen=True)
class QuestionFile:
    name: str
    questions: list[Question] = field(default_factory=list)
    """Empty if the file has an error: half a file is never served."""
    problems: list[Problem] = field(default_factory=list)
    id_lines: dict[str, int] = field(default_factory=dict)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]


def refusal(name: str, line: int, message: str) -> QuestionFile:
    return QuestionFile(name, problems=[Problem(name, line, message)])


def decode(data: bytes) -> str:
    """UTF-8, -16 or -32, told apart as YAML and JSON both specify. Other bytes become U+FFFD, which is reported."""
    return data.decode(json.detect_encoding(data), errors="replace")


def load_bytes(data: bytes, name: str) -> QuestionFile:
    return _too_large(name) if len(data) > MAX_BYTES else load_text(decode(data), name)


def load_text(text: str, name: str) -> QuestionFile:
    if len(text) > MAX_BYTES:
        return _too_large(name)
    if not text.strip():
        return refusal(name, 1, "The file is empty. `looplab questions new` writes a question to start from.")
    problems = Problems(name)
    try:
        lines = clean_lines(text, problems)
        reader = QuestionReader(lines, problems)
        read = [reader.question(node) for entry in parse(lines, problems) for node in _questions_in(entry)]
    except Refused as refused:
        return QuestionFile(name, problems=[*sorted(problems.found), Problem(name, refused.line, str(refused))])
    if not read and not problems.errors:
        problems.advise(1, "The file holds no questions.")
    questions = [] if problems.errors else [question for question in read if question]
    return QuestionFile(name, questions, sorted(set(problems.found)), reader.id_lines)


def _too_large(name: str) -> QuestionFile:
    return refusal(name, 1, f"The file is larger than the limit of {MAX_MEGABYTES} MB. Split it into several.")


def _questions_in(entry: Node) -> Iterator[Node]:
    """An empty document holds none, and a list under `questions:` is as good as a bare one."""
    match entry:
        case Scalar(value=""):
            return
        case Mapping(items=[Scalar(value="questions"), Sequence(items=items)]):
            yield from items
        case _:
            yield entry
