import re

import pytest


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_summary_prints_on_one_page(page, paper):
    page.goto("/learn/summary")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_loop_in_a_lesson_runs_in_the_checker(page):
    page.goto("/learn/parallel-calls")
    page.get_by_role("button", name="Run it in the checker").click()
    assert page.locator(".finding").first.get_attribute("data-rule") == "split-results"
