"""Checking a workspace's answer, and keeping what comes of it."""

from pathlib import Path

from erosion.checker.checker import Checker
from erosion.checker.verdict import Check, Verdict
from erosion.course.task import Task
from erosion.learner import progress
from erosion.learner.workspace import Workspace


def mark(checker: Checker, workspace: Workspace, task: Task) -> Verdict:
    answer = workspace.answer(task)
    verdict = checker.check(answer, earlier=workspace.answer)
    progress.record(workspace, answer, verdict)
    if verdict.passed and verdict.frames:
        path = _keep_animation(workspace, task, verdict)
        if path.exists():
            verdict.notes.append(Check("note", True, f"Your animation is in {path}"))
    return verdict


def _keep_animation(workspace: Workspace, task: Task, verdict: Verdict) -> Path:
    from erosion.report.animation import enlarged, gif

    path = workspace.root / f"my-{task.id}.gif"
    if not path.exists():
        workspace.records.keep(path, gif([enlarged(frame) for frame in verdict.frames]))
    return path
