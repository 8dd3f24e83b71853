"""Keeps API keys out of everything that is run, stored, logged or reported."""

import re

_KEY = re.compile(r"\b(sk-ant-|sk-(?=[\w-]{20})|AKIA(?=[A-Z0-9]{16})|gh[pousr]_(?=\w{20})|AIza(?=[\w-]{30}))[\w-]{8,}")


def redact(text: str) -> str:
    """Replace each key, leaving lines and quotes as they are."""
    return _KEY.sub(r"\1REDACTED", text)
