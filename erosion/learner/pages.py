"""The course's pages in a terminal: briefs, hints, the list of tasks and the progress bar."""

from collections.abc import Mapping
from pathlib import Path

from rich.table import Table
from rich.text import Text

from erosion.checker.answer import Answer, solution
from erosion.course.task import Task
from erosion.learner.progress import Status
from erosion.report.console import Screen, harmless

_STYLES = {Status.PASSED: "green", Status.CHANGED: "yellow", Status.STARTED: "yellow", Status.MISSING: "red"}
_BAR = 28
_SIDE_BY_SIDE = 150


def print_page(screen: Screen, page: Path) -> None:
    screen.markdown(page.read_text(encoding="utf-8"))


def print_brief(screen: Screen, task: Task) -> None:
    screen.say()
    print_page(screen, task.brief)
    screen.say()


def print_hint(screen: Screen, heading: str, hint: str) -> None:
    screen.say()
    screen.say(heading, "bold")
    screen.say(hint)


def print_bar(screen: Screen, statuses: Mapping[Task, Status], current: Task | None = None) -> None:
    passed = sum(status == Status.PASSED for status in statuses.values())
    full = _BAR * passed // len(statuses)
    screen.print(
        Text.assemble(
            "[",
            ("#" * full, "green"),
            "-" * (_BAR - full),
            f"] {passed}/{len(statuses)} passed",
            (f"   now: {current.id}" if current else "", "bold"),
        )
    )


def print_list(screen: Screen, statuses: Mapping[Task, Status | None], current: Task | None) -> None:
    table = Table.grid(padding=(0, 2))
    for task, status in statuses.items():
        if task.primer:
            table.add_row("", "", Text(f"read first: erosion show {task.primer}", "dim"))
        marker = ">" if task is current else " "
        table.add_row(marker, task.id, task.title, Text(status, _STYLES.get(status, "dim")) if status else "")
    screen.print(table)


def print_solution(screen: Screen, task: Task, answer: Answer | None) -> None:
    """Ours beside theirs or, where the terminal is too narrow for that, below it."""
    from rich.syntax import Syntax

    for name, ours in solution(task).files.items():
        versions = {"Yours": answer.files[name].text} if answer and not answer.untouched else {}
        versions["Ours"] = ours.text
        language = "python" if task.loop else "glsl"
        listings = {
            f"{title}: {name}": Syntax(harmless(text), language, theme="ansi_dark", word_wrap=True)
            for title, text in versions.items()
        }
        if len(listings) > 1 and screen.width >= _SIDE_BY_SIDE:
            table = Table(*listings, box=None, expand=True)
            table.add_row(*listings.values())
            screen.print(table)
            continue
        for title, text in versions.items():
            screen.say(f"{title}: {name}", "bold")
            # Unwrapped, so that what is copied from here compiles.
            screen.print(listings[f"{title}: {name}"].highlight(harmless(text)), soft_wrap=True)
