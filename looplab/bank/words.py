"""The words of a text, for comparing it with another."""

import re

# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def content_words(text: str) -> set[str]:
    return words(text) - _FILLER


_FILLER = words(
    "a an and are as at be but by can do does for from has have how if in is it its of on or should so that the then "
    "this to was what when which why will with you your"
)
