from looplab.bank.question import Option, Question


def question(order="abcd", key="a", **fields):
    options = [Option(text=text, correct=text in key) for text in order]
    return Question(**{"id": "q", "stem": "Which?", "options": options, **fields})


def test_nothing_that_the_browser_gets_depends_on_the_key_or_the_stored_order():
    one, other = question(), question("dcba", key="c")
    assert one.form_version == other.form_version
    assert [option.key for option in one.shown_options("s")] == [option.key for option in other.shown_options("s")]


def test_the_version_follows_the_wording_and_the_key_alone():
    assert question().version == question("dcba", difficulty="hard").version
    assert len({question().version, question(key="b").version, question(stem="What?").version}) == 3


def test_every_option_gets_every_place_unless_shuffle_is_off():
    assert {question().shown_options(str(seed))[0].text for seed in range(40)} == set("abcd")
    assert [option.text for option in question("cabd", shuffle=False).shown_options("s")] == list("cabd")


def test_select_n_is_all_or_nothing():
    asked = question(key="ab")
    a, b, c, _ = (option.key for option in asked.options)
    assert [asked.is_correct(keys) for keys in ([b, a], [a], [a, c], [a, b, c])] == [True, False, False, False]
