import pytest

from looplab.exercises.library import exercises
from tests.teach.classroom import Bank, Room


@pytest.fixture
def bank(tmp_path):
    return Bank(tmp_path / "questions")


@pytest.fixture
def settings(settings, bank):
    return {**settings, "QUESTION_FOLDERS": [bank.folder]}


@pytest.fixture
def new_room(app, sign_in):
    return lambda instructor="ada", **details: Room(app, sign_in(instructor), **details)


@pytest.fixture
def room(new_room):
    return new_room()


@pytest.fixture
def exercise_id(app):
    with app.app_context():
        return next(iter(exercises()))
