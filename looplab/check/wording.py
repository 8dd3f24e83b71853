"""Small helpers for the sentences of a report."""


def code_spans(text: str) -> list[tuple[str, bool]]:
    """Split a report's sentence at its backticks, into (text, whether it is code). An unpaired one stays text."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        parts[-2:] = ["`".join(parts[-2:])]
    return [(part, bool(at % 2)) for at, part in enumerate(parts)]
