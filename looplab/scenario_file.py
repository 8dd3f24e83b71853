"""A scenario named on the command line: a built-in id, or the user's own YAML file."""

import difflib
from pathlib import Path

from checker.scenario import Scenario, built_in_scenarios
from looplab.bank.problem import quoted
from looplab.model_file import read_model


class BadScenario(Exception):
    """Its text has one line for each mistake."""


def read_scenario(id_or_path: str) -> Scenario:
    path = Path(id_or_path)
    if path.name == id_or_path and path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        return _built_in(id_or_path)
    if not path.exists():
        raise BadScenario(f"There is no file {quoted(id_or_path, 200)}.")
    file = read_model(id_or_path, Scenario)
    if file.value is None:
        raise BadScenario("\n".join(str(problem) for problem in file.problems if problem.is_error))
    if file.value.id in built_in_scenarios():  # runs are known by id, so it would never be played
        return file.value.model_copy(update={"id": f"own-{file.value.id}"})
    return file.value


def _built_in(scenario_id: str) -> Scenario:
    scenarios = built_in_scenarios()
    if scenario_id in scenarios:
        return scenarios[scenario_id]
    nearest = "".join(f"Did you mean `{name}`? " for name in difflib.get_close_matches(scenario_id, scenarios, 1))
    raise BadScenario(f"{quoted(scenario_id)} is no built-in scenario or file. {nearest}`looplab fake` lists them.")
