"""Something wrong with a question file, or something that could be better."""

from dataclasses import dataclass

from looplab.bank.limits import MAX_ERRORS, Refused


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    message: str
    """The cause, then the cure."""
    is_error: bool = True

    def __str__(self) -> str:
        text = f"{self.file}:{self.line}: {'' if self.is_error else 'advice: '}{self.message}"
        # A file's own text must not steer the terminal or forge a line of the log.
        return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(text: str, limit: int = 50) -> str:
    """The author's text, short enough for a message."""
    text = " ".join(text.replace("`", "").split())
    return f"`{text if len(text) <= limit else text[:limit] + '…'}`"


class Problems:
    """Collects the problems of one file."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.found: list[Problem] = []
        self.errors = 0
        self._repaired_lines: set[int] = set()

    def error(self, line: int, message: str) -> None:
        if self.errors == MAX_ERRORS:
            raise Refused(line, f"Reading stopped after {MAX_ERRORS} mistakes. Mend those above, then check again.")
        self.errors += 1
        if line not in self._repaired_lines:
            self.found.append(Problem(self.file, line, message))

    def syntax_error(self, line: int, message: str) -> None:
        """The line is about to be patched up so that reading can go on. Nothing more that it says can be trusted."""
        self.error(line, message)
        self._repaired_lines.add(line)

    def advise(self, line: int, message: str) -> None:
        self.found.append(Problem(self.file, line, message, is_error=False))
