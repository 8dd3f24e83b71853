"""Each folder's expected.json gives a model-labelled verdict, the rules that must and may be found, and the lines."""

import json
from pathlib import Path

import pytest

from checker.report import Submission

LINE_SLACK = 2
CASES = {
    name: (labels.with_name(f"{name}.txt"), label)
    for labels in sorted(Path(__file__).parent.parent.glob("loops/**/expected.json"))
    for name, label in json.loads(labels.read_text()).items()
}


@pytest.mark.parametrize(("path", "label"), CASES.values(), ids=CASES)
def test_the_report_matches_the_label(checker, path, label):
    report = checker.grade(Submission(code=path.read_text(encoding="utf-8")))

    assert report.verdict == label["verdict"], report.reason or report.findings
    scored = {"error"} if label["verdict"] == "fail" else {"error", "warning"}
    assert set(label["must"]) <= {finding.rule for finding in report.findings if finding.severity != "note"}
    assert {finding.rule for finding in report.findings if finding.severity in scored} <= {
        *label["must"],
        *label["may"],
    }
    if "lines" in label:
        first, last = label["lines"]
        lines = [finding.line for finding in report.findings if finding.rule in label["must"]]
        assert any(first - LINE_SLACK <= line <= last + LINE_SLACK for line in lines), lines
