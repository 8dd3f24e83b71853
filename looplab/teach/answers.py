"""Which answers an instructor may see, and their tally."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, and_, func, or_, select

from looplab.bank.live import current_bank
from looplab.bank.question import Question
from looplab.classes.models import Classroom, Member
from looplab.db import db
from looplab.study.asking import recall_all
from looplab.study.models import Attempt, split_keys


class Choice(NamedTuple):
    """So many learners gave this first answer to this version of a question."""

    asked: Question
    keys: frozenset[str]
    correct: bool
    learners: int


def learner_ids(classroom: Classroom) -> Select[int]:
    return select(Member.learner_id).where(Member.class_id == classroom.id)


def visible_to(classroom: Classroom) -> ColumnElement[bool]:
    """Members' own study, and this class's assignments. Never their work for another class."""
    assignment_ids = [assignment.id for assignment in classroom.assignments]
    return and_(
        Attempt.learner_id.in_(learner_ids(classroom)),
        or_(Attempt.assignment_id.is_(None), Attempt.assignment_id.in_(assignment_ids)),
    )


def first_choices(classroom: Classroom, *conditions: ColumnElement[bool]) -> dict[str, list[Choice]]:
    """By question id."""
    answer = (Attempt.version, Attempt.chosen, Attempt.correct)
    tally = select(*answer, func.count()).where(visible_to(classroom), Attempt.is_first, *conditions).group_by(*answer)
    rows = db.execute(tally).all()
    versions = recall_all(row.version for row in rows)
    choices: dict[str, list[Choice]] = {}
    for version, chosen, correct, learners in rows:
        asked = versions[version]
        choices.setdefault(asked.id, []).append(Choice(asked, split_keys(chosen), correct, learners))
    return choices


def current_version(classroom: Classroom, question_id: str) -> Question | None:
    return current_bank().get(question_id, classroom.instructor_id)


def assigned_versions(classroom: Classroom) -> list[Question]:
    digests = (item.version for assignment in classroom.assignments for item in assignment.questions)
    return list(recall_all(digests).values())
