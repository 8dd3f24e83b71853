import pytest

from looplab.bank.advice import advise
from looplab.bank.folders import Collection
from looplab.bank.guessing import blind_scores
from looplab.bank.question import Option, Question
from looplab.bank.similarity import near_duplicates


def question(*texts, key=(0,), **fields):
    options = [Option(text=text, correct=index in key, why="So.") for index, text in enumerate(texts)]
    return Question(**{"id": "q", "stem": "Which refund tool runs?", "options": options, **fields})


def test_blind_scores_share_the_mark_among_ties():
    scores = blind_scores(
        [
            question("the refund tool, by stop_reason", "always this one", "never", "other one"),
            question("aa", "bb", "cc", "dd", key=[3]),
            question("not", "counted"),
            question("nor", "is", "select", "two", key=[0, 1]),
        ]
    )
    assert dict(scores) == {
        "the longest option": 0.625,
        "the second longest option": 0.125,
        "the second shortest option": 0.125,
        "the shortest option": 0.125,
        "option 1 as stored": 0.5,
        "option 2 as stored": 0,
        "option 3 as stored": 0,
        "option 4 as stored": 0.5,
        "an option without always, never or only": 0.375,
        "an option that names stop_reason": 0.625,
        "the option sharing most words with the stem": 0.625,
        "the same, leaving out words like the and of": 0.625,
    }


def test_a_rewording_is_a_near_duplicate_and_another_decision_is_not():
    stem = "A support agent gets a reply with text and a refund call."
    first = question("Run the call and return its result", "Stop", id="a", stem=f"{stem} What next?")
    reworded = question("Quit", "Return the result after you run the call", key=[1], id="b", stem=f"{stem} Now what?")
    other = question("Both blocks, unchanged, as an assistant turn", "Stop", id="c", stem=f"{stem} What joins history?")
    assert [(pair.question, pair.earlier) for pair in near_duplicates([first, other, reworded])] == [(reworded, first)]


def test_one_listing_may_serve_two_questions():
    listing = f"```python\n{' '.join(f'name_{number}' for number in range(40))}\n```\n"
    first = question("Results are split", "No", stem=f"{listing}What is wrong?")
    second = question("Three", "Two", stem=f"{listing}How many requests go out?")
    assert [pair.question for pair in near_duplicates([first, second, first])] == [first]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (question("a", "b"), None),
        (question("a", "b", options=[Option(text="a", correct=True), Option(text="b")]), "No `why` on 2 of 2"),
        (question("a", "b", key=[0, 1]), "Every option is correct"),
        (question("a", "b", "Both A and B"), "shuffle: false"),
        (question("a", "b", "None of the above", shuffle=False), None),
        (question("a", "b", "c", stem="Which? (Select two.)"), "asks for two, but the key has 1"),
        (question("a", "b", skill="stop-rul"), "Did you mean `stop-rule`?"),
        (question("a", "b", skill="prompting", task="4.1"), None),
    ],
)
def test_advice(asked, words):
    advice = advise(Collection([asked], places={"q": ("q.yaml", 1)}))
    assert [words in problem.message for problem in advice] == ([True] if words else [])
