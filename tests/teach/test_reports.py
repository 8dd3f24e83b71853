import pytest

from tests.teach.classroom import soup, text_of

PRACTICE = "/report-question?question_id=one&next=/practice%3Fskill%3Dcaps"


def inbox(room, query=""):
    return [quote.text for quote in soup(room.teacher.get(f"/teach/reports{query}")).select(".report-text")]


def test_a_report_from_practice_goes_once_to_the_learners_own_instructor(room, new_room):
    student, other = room.join("Bo"), new_room("bea")
    for _ in range(2):
        assert student.client.post(PRACTICE, data={"text": "<b>Two</b> fit"}).location == "/practice?skill=caps"
    assert (inbox(room), inbox(other)) == (["<b>Two</b> fit"], [])
    assert "Bo , Tuesday" in text_of(room.teacher.get("/teach/reports"))


def test_a_report_by_someone_in_no_class_reaches_every_instructor(room, new_room, client):
    client.post(PRACTICE, data={"text": "A typo"})
    assert inbox(room) == inbox(new_room("bea")) == ["A typo"]


def test_a_report_from_an_assignment_stays_in_that_class(room, new_room):
    quiz, student, other = room.assign(), room.join("Bo"), new_room("bea")
    other.join("Bo", student.client)
    student.start(quiz)
    student.client.post(f"/assignments/{quiz}/questions/secret/report", data={"text": "Wrong key"})
    assert (inbox(room), inbox(other)) == (["Wrong key"], [])


def test_a_resolved_report_is_kept(room, client):
    client.post(PRACTICE, data={"text": "A typo"})
    room.teacher.post(soup(room.teacher.get("/teach/reports")).select_one("article form")["action"])
    assert (inbox(room), inbox(room, "?resolved")) == ([], ["A typo"])


@pytest.mark.parametrize("text", ["  ", "x" * 2001])
def test_an_unusable_report_stays_in_its_box(client, text):
    response = client.post(PRACTICE, data={"text": text})
    assert (response.status_code, soup(response).textarea.text) == (400, text.strip())
