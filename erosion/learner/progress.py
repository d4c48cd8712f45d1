"""Which tasks a learner has passed, and how far they have climbed the hints."""

from enum import StrEnum

from erosion.checker.answer import Answer
from erosion.checker.verdict import Verdict
from erosion.course.catalogue import TASKS
from erosion.course.task import Task
from erosion.errors import InputError
from erosion.learner import attempts
from erosion.learner.workspace import Workspace


class Status(StrEnum):
    PASSED = "passed"
    CHANGED = "to recheck"
    STARTED = "started"
    NEW = "to do"
    MISSING = "missing"


def status(workspace: Workspace, task: Task) -> Status:
    try:
        answer = workspace.answer(task)
    except (InputError, OSError):
        return Status.MISSING
    record = workspace.records.read(f"progress/{task.id}.json", {"passed": bool, "answer": str, "version": int})
    if record.get("passed"):
        current = (record["answer"], record["version"]) == (answer.digest, task.version)
        return Status.PASSED if current else Status.NEW if answer.untouched else Status.CHANGED
    return Status.NEW if answer.untouched else Status.STARTED


def statuses(workspace: Workspace) -> dict[Task, Status]:
    return {task: status(workspace, task) for task in TASKS}


def current_task(workspace: Workspace) -> Task | None:
    """The first that has not passed as it now stands."""
    return next((task for task in TASKS if status(workspace, task) != Status.PASSED), None)


def record(workspace: Workspace, answer: Answer, verdict: Verdict) -> None:
    result = {"passed": verdict.passed, "answer": answer.digest, "version": answer.task.version}
    workspace.records.write(f"progress/{answer.task.id}.json", result)
    if not answer.untouched:
        for name, file in answer.files.items():
            if path := attempts.place_for(workspace, answer.task, name, file.data, verdict.passed):
                workspace.records.keep(path, file.data)


def next_hint(workspace: Workspace, verdict: Verdict, task: Task) -> tuple[str, str]:
    """A heading and a hint. A diagnosed mistake comes first, once; then each call climbs one rung."""
    name = f"hints/{task.id}.json"
    seen = workspace.records.read(name, {"rung": int, "mistakes": list}) or {"rung": 0, "mistakes": []}
    fresh = [mistake for mistake in verdict.mistakes if mistake.id not in seen["mistakes"] and not verdict.untouched]
    if fresh:
        workspace.records.write(name, {"rung": seen["rung"], "mistakes": seen["mistakes"] + [m.id for m in fresh]})
        return "From your last attempt", "\n\n".join(mistake.message for mistake in fresh)
    rung = min(max(seen["rung"], 0) + 1, len(task.hints))
    workspace.records.write(name, {"rung": rung, "mistakes": seen["mistakes"]})
    if rung < len(task.hints):
        return f"Hint {rung} of {len(task.hints)}", task.hints[rung - 1]
    ladder = task.hints if seen["rung"] >= rung else task.hints[-1:]
    return f"Hint {rung} of {rung}", "\n\n".join([*ladder, f"After that, `erosion solution {task.id}` shows ours."])
