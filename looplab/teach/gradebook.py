"""The gradebook, and its CSV."""

import calendar
import csv
import io
import re
from dataclasses import dataclass

from looplab.classes.membership import members_of
from looplab.classes.models import Classroom, Member
from looplab.classes.schedule import State
from looplab.classes.scores import Score, scores

_MONTH = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "Sept"])
_READ_AS_A_VALUE = re.compile(rf"true|false|(?:{_MONTH})\W*\d[\d\W]*", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    member: Member
    scores: list[Score]
    """One for each of the class's assignments."""

    @property
    def total(self) -> int:
        return sum(score.points for score in self.scores)


def gradebook(classroom: Classroom) -> list[Row]:
    rows = {member.id: Row(member, []) for member in members_of(classroom)}
    for assignment in classroom.assignments:
        for score in scores(assignment):
            if row := rows.get(score.schedule.member.id):  # not there if they joined a moment ago
                row.scores.append(score)
    return [row for row in rows.values() if len(row.scores) == len(classroom.assignments)]


def gradebook_csv(classroom: Classroom, separator: str = ",") -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    titles = [as_text(f"{assignment.title} (out of {assignment.points})") for assignment in classroom.assignments]
    possible = sum(assignment.points for assignment in classroom.assignments)
    writer.writerow(["Name", *titles, f"Total (out of {possible})"])
    for row in gradebook(classroom):
        points = ["" if score.state is State.NOT_STARTED else score.points for score in row.scores]
        writer.writerow([as_text(row.member.name), *points, row.total])
    # Without the byte order mark, Excel reads UTF-8 as its local code page.
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    """Put an apostrophe before whatever a spreadsheet could take for a formula, number, date or truth value."""
    return cell if cell[0].isalpha() and not _READ_AS_A_VALUE.fullmatch(cell) else f"'{cell}"
