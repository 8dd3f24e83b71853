"""A commented question to start from."""

from pathlib import Path

_PLACEHOLDER_ID = "my-first-question"


def template(question_id: str = _PLACEHOLDER_ID) -> str:
    return Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8").replace(_PLACEHOLDER_ID, question_id)
