import pytest

from looplab.teach.gradebook import as_text


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+44 20", "-2", "@SUM(A1)", "＝1+1", "007", "1e5", "3/4", "TRUE", "Mar 1", "sept-2", "(12)", "#N/A"],
)
def test_what_a_spreadsheet_would_convert_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["May", "April Jones", "Student 12", "O'Neil", "Zoë", "李雷", "Trueman", "a=b"])
def test_an_ordinary_name_is_left_alone(name):
    assert as_text(name) == name


def test_the_file_is_exactly_this(room):
    first, second = room.assign("Week 1"), room.assign("=Week 2", question=["one"])
    room.join('Zoë "Z", Ng').sit(first, one="a", two="bc")
    room.join("=1+1").sit(second, one="b")
    response = room.get("/gradebook.csv")
    assert response.headers["Content-Disposition"] == 'attachment; filename="Tuesday gradebook.csv"'
    assert response.data.decode() == (
        '\ufeff"Name","Week 1 (out of 3)","\'=Week 2 (out of 1)","Total (out of 4)"\r\n'
        '"\'=1+1","",0,0\r\n'
        '"Zoë ""Z"", Ng",2,"",2\r\n'
    )
    assert room.get("/gradebook.csv?separator=semicolon").text.endswith('"Zoë ""Z"", Ng";2;"";2\r\n')
