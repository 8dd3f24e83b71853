import json

import pytest

from looplab.check.sources import Unreadable, find_submissions, read_source

CODE = 'name = "café"\nprint(name)\n'


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}).encode()


@pytest.mark.parametrize(
    "data",
    [CODE.encode(), CODE.encode("utf-8-sig"), CODE.replace("\n", "\r\n").encode(), CODE.replace("\n", "\r").encode()],
)
def test_a_file_reads_as_python_reads_it(data):
    assert read_source("loop.py", data).code.rstrip() == CODE.rstrip()


def test_a_declared_encoding_is_used():
    assert read_source("loop.py", f"# coding: latin-1\n{CODE}".encode("latin-1")).code.endswith(CODE)


@pytest.mark.parametrize("data", [CODE.encode("utf-16"), f"\n\n{CODE}".encode("cp1252"), b"# coding: hex\n"])
def test_an_encoding_that_python_refuses_is_named_as_the_cause(data):
    with pytest.raises(Unreadable, match="Save it as UTF-8"):
        read_source("loop.py", data)


def test_a_notebook_gives_its_code_cells_and_where_each_line_came_from():
    source = read_source("a.IPYNB", notebook(("code", ["a\n", "b"]), ("markdown", "prose"), ("code", "c\nd\n")))
    assert source.code == "a\nb\n\nc\nd\n"
    assert [source.place(line) for line in (2, 5)] == ["cell 1, line 2", "cell 3, line 2"]


@pytest.mark.parametrize("data", [b"", b"[]", b'{"worksheets": []}', notebook(("code", 3)), b"[" * 100_000])
def test_a_broken_notebook_is_refused(data):
    with pytest.raises(Unreadable, match="not a Jupyter notebook"):
        read_source("a.ipynb", data)


def test_a_folder_gives_submissions_and_not_what_surrounds_them(tmp_path):
    wanted = ["ada/loop.py", "ada/requirements_agent.py", "bo.ipynb", "cy.TXT"]
    clutter = ["ada/requirements.txt", "env/pyvenv.cfg", "env/lib/a.py", ".ipynb_checkpoints/bo.ipynb", "__MACOSX/a.py"]
    for name in [*wanted, *clutter, "di.docx"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_submissions(tmp_path) == ([tmp_path / name for name in wanted], [tmp_path / "di.docx"])
