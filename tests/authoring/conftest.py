import pytest


@pytest.fixture
def folder(tmp_path):
    """The site's only question folder."""
    options = "[{text: a, correct: true}, b]"
    (tmp_path / "filed.yaml").write_text(f"id: filed\nstem: From a file?\noptions: {options}\n")
    return tmp_path


@pytest.fixture
def settings(settings, folder):
    return {**settings, "QUESTION_FOLDERS": [folder]}
