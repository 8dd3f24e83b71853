"""What a candidate who knows nothing would score. Chance is 25%; much more means that the options give the key away."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from looplab.bank.question import Question
from looplab.bank.words import content_words, words

OPTION_COUNT = 4
ACCEPTABLE_SCORE = 0.35
ENOUGH_QUESTIONS = 20
"""Below this, luck alone often takes a strategy past the acceptable score."""

_ABSOLUTE = re.compile(r"\b(always|never|only)\b", re.IGNORECASE)

_Strategy = Callable[[Question], list[bool]]
"""Marks the options that it would choose among. When it marks none, it guesses."""


def _length_rank(rank: int, question: Question) -> list[bool]:
    lengths = [len(option.text) for option in question.options]
    wanted = sorted(lengths, reverse=True)[rank]
    return [length == wanted for length in lengths]


def _position(position: int, question: Question) -> list[bool]:
    return [index == position for index in range(len(question.options))]


def _without_absolutes(question: Question) -> list[bool]:
    return [not _ABSOLUTE.search(option.text) for option in question.options]


def _naming_stop_reason(question: Question) -> list[bool]:
    return ["stop_reason" in option.text for option in question.options]


def _echoing_stem(words_of: Callable[[str], set[str]], question: Question) -> list[bool]:
    stem = words_of(question.stem)
    shared = [len(stem & words_of(option.text)) for option in question.options]
    return [count == max(shared) for count in shared]


_STRATEGIES: dict[str, _Strategy] = {
    **{
        f"the {name} option": partial(_length_rank, rank)
        for rank, name in enumerate(["longest", "second longest", "second shortest", "shortest"])
    },
    **{f"option {index + 1} as stored": partial(_position, index) for index in range(OPTION_COUNT)},
    "an option without always, never or only": _without_absolutes,
    "an option that names stop_reason": _naming_stop_reason,
    "the option sharing most words with the stem": partial(_echoing_stem, words),
    "the same, leaving out words like the and of": partial(_echoing_stem, content_words),
}


def guessable(questions: Iterable[Question]) -> list[Question]:
    """The questions that the strategies are tried on: four options, one answer."""
    return [question for question in questions if len(question.options) == OPTION_COUNT and question.select_count == 1]


def blind_scores(questions: Iterable[Question]) -> list[tuple[str, float]]:
    tried = guessable(questions)
    return [
        (name, sum(_expected_mark(strategy(question), question) for question in tried) / len(tried))
        for name, strategy in _STRATEGIES.items()
        if tried
    ]


def _expected_mark(marked: list[bool], question: Question) -> float:
    chosen = [option for option, mark in zip(question.options, marked, strict=True) if mark] or question.options
    return sum(option.correct for option in chosen) / len(chosen)
