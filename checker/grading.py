"""Paste -> prepared program -> one run per scenario -> transcripts -> rules -> report."""

import asyncio
from collections.abc import Sequence

from checker.catalog import catalog
from checker.discovery import Discovery
from checker.facts import Facts
from checker.fake import Fake
from checker.judging import Evidence, rules, wanted_scenarios
from checker.obstacles import obstacle
from checker.redaction import redact
from checker.report import MAX_CODE_BYTES, Report, Submission
from checker.reporting import build_report, not_graded
from checker.running import Runner, prepare, sandboxed
from checker.sandbox import Children
from checker.scenario import Scenario, built_in_scenarios
from checker.transcript import Transcript

# Loaded now, while the warm parent is still starting, and not during the first grade.
for _load in (built_in_scenarios, catalog, rules):
    _load()


async def grade(children: Children, submission: Submission) -> Report:
    if not submission.code.strip():
        return Report(
            verdict="not-graded", reason="There is no code to check. Paste your loop, or start from a sample."
        )
    if (size := len(submission.code.encode(errors="replace"))) > MAX_CODE_BYTES:
        limit = MAX_CODE_BYTES // 1024
        reason = f"The paste is {size / 1024:,.1f} KB, over the limit of {limit} KB. Paste just the loop and its tools."
        return Report(verdict="not-graded", reason=reason)
    prepared = await prepare(children, redact(submission.code))
    if prepared.unreadable:
        return Report(verdict="not-graded", reason=prepared.unreadable, reason_line=prepared.line)
    return await grade_runs(
        sandboxed(children, prepared.program), prepared.facts, submission.scenarios, submission.loop
    )


async def grade_runs(runner: Runner, facts: Facts, extra: Sequence[Scenario] = (), loop: int | None = None) -> Report:
    plan, baseline = await Discovery(runner, facts).find(loop)
    evidence = Evidence(facts, plan, baseline)
    if (blocked := obstacle(baseline, facts)) and not evidence.crashed_at_first_request:
        return not_graded(evidence, blocked)
    if baseline.turns and baseline.ending.kind != "busy":
        await _play(runner, evidence, extra)
    return build_report(evidence, extra)


async def _play(runner: Runner, evidence: Evidence, extra: Sequence[Scenario]) -> None:
    """Run every scenario that applies, and the twins that rules ask for as results come in."""
    suitable = [scenario for scenario in built_in_scenarios().values() if evidence.traits.issuperset(scenario.needs)]
    waiting = [*sorted(suitable, key=lambda scenario: -len(scenario.script())), *extra]  # longest first
    started = {evidence.baseline.scenario.id}
    running: set[asyncio.Future[Transcript]] = set()
    try:
        while True:
            for scenario in (*waiting, *wanted_scenarios(evidence)):
                if scenario.id not in started:
                    started.add(scenario.id)
                    running.add(asyncio.ensure_future(runner(Fake(scenario, evidence.plan, evidence.facts))))
            if not running:
                return
            done, running = await asyncio.wait(running)
            waiting = []
            for run in sorted((task.result() for task in done), key=lambda run: (run.scenario.order, run.scenario.id)):
                evidence.add(run, spoiled=obstacle(run, evidence.facts) is not None)
    finally:
        for task in running:
            task.cancel()
