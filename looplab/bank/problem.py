"""Something wrong with a question file, or something that could be better."""

from dataclasses import dataclass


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
    text = " ".join(text.split())
    return f"`{text if len(text) <= limit else text[:limit] + '…'}`"
