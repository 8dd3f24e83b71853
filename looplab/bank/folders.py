"""Finding question files, and joining them into one set in which each id occurs once."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from looplab.bank.limits import MAX_BYTES
from looplab.bank.loader import QuestionFile, load_bytes, refusal
from looplab.bank.problem import Problem, quoted
from looplab.bank.question import Question

# Notepad adds .txt to a name unless it is told not to.
_SUFFIXES = (".yaml", ".yml", ".yaml.txt", ".yml.txt")
_HIDDEN = (".", "~$")


@dataclass
class Collection:
    questions: list[Question] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    places: dict[str, tuple[str, int]] = field(default_factory=dict)
    """The file and line of each id."""

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]


def find_files(folders: Iterable[Path]) -> list[str]:
    """In a fixed order, and once each even where one folder is inside another."""
    found: dict[str, str] = {}
    for folder in folders:
        given, real = str(folder), str(folder.resolve())
        for path in [given] if folder.is_file() else _files_under(given):
            found.setdefault(real + path.removeprefix(given), path)
    return list(found.values())


def _files_under(folder: str) -> Iterator[str]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(_HIDDEN))
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES) and not name.startswith(_HIDDEN):
                yield f"{parent}{os.sep}{name}"


def read_file(path: str) -> tuple[QuestionFile, bytes]:
    try:
        if not Path(path).is_file():
            return refusal(path, 1, "This is a broken link or not an ordinary file. Replace or remove it."), b""
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        return refusal(path, 1, f"The file cannot be read ({error.strerror}). Check its permissions."), b""
    return load_bytes(data, path), data


def combine(files: Iterable[QuestionFile]) -> Collection:
    """The first question to have an id keeps it."""
    collection = Collection()
    for file in files:
        collection.problems += file.problems
        served = {question.id: question for question in file.questions}
        for question_id, line in file.id_lines.items():
            if first := collection.places.get(question_id):
                message = f"The id {quoted(question_id)} is already used at {first[0]}:{first[1]}. Choose another."
                collection.problems.append(Problem(file.name, line, message))
                continue
            collection.places[question_id] = (file.name, line)
            if question_id in served:
                collection.questions.append(served[question_id])
    return collection


def load_folders(folders: Iterable[Path]) -> Collection:
    return combine(read_file(path)[0] for path in find_files(folders))
