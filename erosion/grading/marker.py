"""Marking one submission. This runs in a process of its own, whose worker runs the learner's code."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from erosion.checker.answer import Answer, MissingAnswerError, essence, solution
from erosion.checker.checker import Checker
from erosion.checker.limits import limit_memory
from erosion.checker.shaders import Options
from erosion.checker.verdict import THERE, Check, Verdict
from erosion.checker.worker import Worker
from erosion.course.catalogue import add_tasks, find_task
from erosion.course.task import Task
from erosion.grading.answers import Answers
from erosion.report.html import as_html
from erosion.report.machine import explanation

NOT_STARTED = "not started"


@dataclass(frozen=True)
class Mark:
    passed: bool
    explanation: str
    mistakes: dict[str, str]
    """Each one's message, by id. A failure with no name has that of the check that it failed."""
    fingerprint: str
    """The same for two answers that differ only in comments and spacing. Empty for a stub."""
    ours: bool
    cut_short: bool


class Marker:
    def __init__(self, tasks: list[str], seed: int, extra: Path | None, scratch: Path) -> None:
        if extra:
            add_tasks(extra)
        os.chdir(scratch)  # Where a Python answer's own files land.
        self._ours = {task: _fingerprint(solution(task)) for task in map(find_task, tasks)}
        self._checker = Checker(Worker(), Options(seed))
        self._checker.worker.renderer()

    def mark(self, root: Path) -> tuple[dict[str, Mark], bytes]:
        """Each task's mark, and the feedback page."""
        answers, marks, verdicts = Answers(root), {}, []

        def earlier(task: Task) -> Answer:
            """A fault in an earlier task has cost its own mark, so a finale runs on ours in its place."""
            with suppress(MissingAnswerError):
                if self._checker.passes(theirs := answers.read(task)):
                    return theirs
            return solution(task)

        for task, ours in self._ours.items():
            try:
                answer = answers.read(task)
                self._checker.worker.call(limit_memory)
                verdict = self._checker.check(answer, earlier)
                fingerprint = "" if answer.untouched else _fingerprint(answer)
            except MissingAnswerError as error:
                verdict, fingerprint = Verdict.absent(task.id, str(error)), ""
            except (MemoryError, RecursionError, ValueError, LookupError, TypeError, AttributeError) as error:
                # Whatever a learner's Python has sent back in place of its results, it costs only this mark.
                self._checker.worker.restart()
                broken = Check("finishes", False, f"It could not be checked ({error!r}).")
                verdict, fingerprint = Verdict(task.id, checks=[broken], cut_short=True), ""
            verdicts.append(verdict := _from_root(verdict, answers.root))
            marks[task.id] = Mark(
                verdict.passed,
                explanation(verdict),
                _mistakes(verdict),
                fingerprint,
                fingerprint == ours,
                verdict.cut_short,
            )
        return marks, as_html(self._checker.worker.renderer(), verdicts)


def _fingerprint(answer: Answer) -> str:
    return hashlib.sha256(ascii([essence(file.text) for file in answer.files.values()]).encode()).hexdigest()


def _mistakes(verdict: Verdict) -> dict[str, str]:
    failed = [check for check in verdict.checks if not check.passed]
    if failed and (verdict.untouched or failed[0].name == THERE):
        return {NOT_STARTED: "It is still the stub, or is not there."}
    named = {mistake.id: mistake.message for mistake in verdict.mistakes}
    return named or {"does not finish" if verdict.cut_short else f"fails '{c.name}'": c.message for c in failed[:1]}


def _from_root(verdict: Verdict, root: Path) -> Verdict:
    """With no word of where the teacher keeps things."""

    def local(check: Check) -> Check:
        place = check.place
        if place:
            file = Path(place.file)
            place = replace(place, file=file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name)
        return replace(check, message=check.message.replace(f"{root}{os.sep}", ""), place=place)

    return replace(
        verdict, checks=[*map(local, verdict.checks)], notes=[*map(local, verdict.notes)], frames=verdict.frames[-1:]
    )
