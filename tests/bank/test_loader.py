"""Files as people type and save them read the same as clean ones."""

import codecs
import json
import re
from pathlib import Path

import pytest

from looplab.bank.loader import load_bytes, load_text
from looplab.bank.question import Option, Question

FORMAT_1 = (Path(__file__).parent / "formats" / "format-1.yaml").read_text(encoding="utf-8")
FIRST, SECOND = re.split(r"^(?=- id: 7)", FORMAT_1, flags=re.MULTILINE)
EXPECTED = [
    Question(
        id="every-field",
        skill="stop-rule",
        scope="beyond",
        difficulty="hard",
        scenario="customer-support",
        shuffle=False,
        visibility="class",
        stem="The café's agent runs this test after each reply:\n\n"
        '```python\nif reply.stop_reason == "end_turn":  # done\n    break\n```\n\nWhich replies keep the loop going?',
        options=[
            Option(text="One that calls a tool", correct=True, why="Its reason is `tool_use`: not `end_turn`."),
            Option(text="One cut off at the token limit", correct=True, why="Its reason is `max_tokens`."),
            Option(text="A finished answer, however short", why="It ends the loop."),
        ],
        explanation="Only one reason ends this loop.",
        in_production="Handle each of the others by name.",
        sources=["https://example.org/stop-reasons#end-turn"],
    ),
    Question(
        id="7",
        task="1.10",
        stem="Does a reply with text always end the turn?",
        options=[Option(text="Yes"), Option(text="No", correct=True)],
    ),
]


def indented(text):
    return re.sub(r"^(?=.)", "  ", text, flags=re.MULTILINE)


def as_mapping(text):
    return re.sub(r"^[- ] ", "", text, flags=re.MULTILINE)


SAVED = {
    "clean": FORMAT_1.encode(),
    "bom": FORMAT_1.encode("utf-8-sig"),
    "crlf": FORMAT_1.replace("\n", "\r\n").encode(),
    "cr": FORMAT_1.replace("\n", "\r").encode(),
    "utf-16": FORMAT_1.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + FORMAT_1.encode("utf-16-be"),
    "utf-16 without a bom": FORMAT_1.encode("utf-16-le"),
    "two files joined": FIRST.encode("utf-8-sig") + SECOND.encode("utf-8-sig"),
    "no last newline": FORMAT_1.rstrip().encode(),
    "trailing spaces": re.sub(r"(?m)^( *(- )?\w+:( .*)?)$", r"\1  ", FORMAT_1).encode(),
}
TYPED = {
    "documents of lists": f"---\n{FIRST}---\n{SECOND}---\n",
    "documents of single questions": f"{as_mapping(FIRST)}...\n---\n{as_mapping(SECOND)}",
    "indented": indented(FORMAT_1),
    "under a heading": f"questions:\n{indented(FORMAT_1)}",
    "copied from a chat": f"\n```yaml\n{FORMAT_1}```\n",
    "copied with the chat around it": f"Here are two:\n\n```yaml\n{FIRST}```\nAnd:\n```yaml\n{SECOND}```\nEnjoy!",
    "no-break spaces": re.sub(r"^ +(- )?", lambda lead: lead[0].replace(" ", "\xa0"), FORMAT_1, flags=re.MULTILINE),
    "tabs on blank lines": f"{FIRST}\t\n{SECOND}",
    "capitals": FORMAT_1.replace("correct: true", "Correct: Yes").replace("hard", "Hard").replace("false", "NO"),
    "curly quotes on a label": FORMAT_1.replace('"1.1"', "“1.1”"),
    "full stops after keywords": FORMAT_1.replace(": beyond", ": beyond.").replace("stop-rule", "Stop-rule."),
    "one source": FORMAT_1.replace("sources:\n    -", "sources:"),
    "a bare option": FORMAT_1.replace("text: Yes", "Yes"),
    "blank fields": FORMAT_1 + "      why:\n  skill: null\n  scenario: ~\n  sources:\n",
    "comments": FORMAT_1.replace("true\n", "true # the key\n").replace("  options:", "  # pick\n  options: # three"),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_however_it_is_saved(data):
    file = load_bytes(data, "q.yaml")
    assert (file.problems, file.questions) == ([], EXPECTED)


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_however_it_is_typed(text):
    file = load_text(text, "q.yaml")
    assert (file.problems, file.questions) == ([], EXPECTED)


@pytest.mark.parametrize(
    "text",
    [
        *[
            "No",
            "null",
            "~",
            "1.10",
            "007",
            "0x1F",
            "1e3",
            "1_000",
            "12:30",
            "2025-01-02",
            "off",
            ".inf",
            "=",
            "C#",
            "<<",
        ],
        *["ツール結果を返す", "نعم", "naïve 🙂", "a:b", "50% [sic]", "C:\\new", 'it\'s "so"'],
    ],
)
def test_an_option_reads_as_typed(text):
    [question] = load_text(f"id: q\nstem: s\noptions:\n- text: {text}\n  correct: y\n- other\n", "q.yaml").questions
    assert question.options[0].text == text


def test_aliases_and_merges_share_fields_but_not_ids():
    text = (
        "- &first {id: a, scope: beyond, stem: s, options: [{text: x, correct: true, why: &reason So.}, y]}\n"
        "- {<<: *first, id: b, explanation: *reason}\n"
    )
    first, second = load_text(text, "q.yaml").questions
    assert (second.id, second.scope, second.explanation, second.options) == ("b", "beyond", "So.", first.options)


def test_json_from_another_program_keeps_its_emoji_and_backslashes():
    question = EXPECTED[1].model_copy(update={"stem": "🙂 or \\ud83d\\ude42?"})
    assert load_text(json.dumps({"questions": [question.model_dump()]}, indent="\t"), "q.json").questions == [question]


def test_an_accented_id_is_the_same_however_it_is_composed():
    [question] = load_text(SECOND.replace("id: 7", "id: cafe\u0301"), "q.yaml").questions
    assert question.id == "caf\xe9"


def test_a_comment_set_apart_from_text_is_left_out_with_advice():
    file = load_text(SECOND.replace("text: No", "text: No  # the key"), "q.yaml")
    assert file.questions == EXPECTED[1:]
    assert [(problem.line, problem.is_error) for problem in file.problems] == [(6, False)]


def test_a_file_of_comments_withdraws_its_questions():
    file = load_text("# - id: old\n", "q.yaml")
    assert (file.questions, file.errors) == ([], [])


def test_the_manuals_example_loads():
    manual = (Path(__file__).parents[2] / "docs" / "questions.md").read_text(encoding="utf-8")
    file = load_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1], "questions.md")
    assert (file.problems, len(file.questions)) == ([], 1)
    assert all(f"| `{name}` |" in manual for name in Question.model_fields)
