"""What grading leaves for the teacher, for the learners and for other programs."""

import csv
import io
import json
from collections import Counter, defaultdict
from dataclasses import dataclass

from erosion.checker.verdict import Verdict
from erosion.files import write_atomically
from erosion.grading.book import Book, Entry
from erosion.grading.marker import NOT_STARTED, Mark
from erosion.report.console import harmless
from erosion.report.html import as_html, render
from erosion.report.machine import as_junit


@dataclass(frozen=True)
class Row:
    entry: Entry
    marks: dict[str, Mark]
    points: dict[str, float]
    flags: list[str]

    @property
    def score(self) -> float:
        return round(sum(self.points.values()), 6)

    def explanation(self, task: str) -> str:
        """Empty if it passed."""
        return self.marks[task].explanation if self.marks else "; ".join(self.entry.notes)


@dataclass(frozen=True)
class Slip:
    task: str
    mistake: str
    learners: int
    example: str


class Results:
    def __init__(self, book: Book) -> None:
        self.book, self.out_of = book, round(sum(book.weights.values()), 6)
        marked = [(entry, book.marks(entry) or {}) for entry in book.covered]
        authors = defaultdict(set)
        for entry, marks in marked:
            for mark in marks.values():
                authors[mark.fingerprint].add(entry.learner)
        self.rows = []
        for entry, marks in marked:
            copied = [task for task, mark in marks.items() if mark.ours]
            flags = [*entry.notes, *[f"copy of our solution: {', '.join(copied)}"] * bool(copied)]
            for task, mark in marks.items():
                if (
                    mark.fingerprint
                    and not mark.ours
                    and (others := sorted(authors[mark.fingerprint] - {entry.learner}))
                ):
                    flags.append(
                        f"{task} is the same as that of {', '.join(others[:3])}{' and others' * bool(others[3:])}"
                    )
            points = {task: weight * (task in marks and marks[task].passed) for task, weight in book.weights.items()}
            self.rows.append(Row(entry, marks, points, flags))

    def slips(self) -> list[Slip]:
        """The commonest first."""
        made = [
            ((task, name), said)
            for row in self.rows
            for task, m in row.marks.items()
            for name, said in m.mistakes.items()
        ]
        counts, examples = Counter(key for key, _ in made), dict(made)
        return [Slip(*key, count, examples[key]) for key, count in counts.most_common() if key[1] != NOT_STARTED]

    def write(self) -> None:
        folder, weights = self.book.folder, self.book.weights
        write_atomically(folder / "grades.csv", self._table())
        suites = {row.entry.name: {task: row.explanation(task) for task in weights} for row in self.rows}
        write_atomically(folder / "junit.xml", as_junit(suites))
        for row in self.rows:
            write_atomically(self.book.feedback(row.entry) / "results.json", self._gradescope(row))
            if not row.marks:
                verdicts = [Verdict.absent(task, row.explanation(task)) for task in weights]
                write_atomically(self.book.feedback(row.entry) / "index.html", as_html("", verdicts))
        outcomes = {
            task: Counter(
                "passed" if mark.passed else NOT_STARTED if NOT_STARTED in mark.mistakes else "failed"
                for mark in (row.marks[task] for row in self.rows if row.marks)
            )
            for task in weights
        }
        write_atomically(folder / "index.html", render("class.html", results=self, outcomes=outcomes))

    def _table(self) -> bytes:
        def text(cell: str) -> str:
            """A spreadsheet would run a cell that begins like a formula."""
            return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + harmless(cell)

        table = csv.writer(file := io.StringIO())
        table.writerow(["learner", "submission", "score", "out_of", *self.book.weights, "flags"])
        for row in self.rows:
            numbers = (f"{number:.10g}" for number in (row.score, self.out_of, *row.points.values()))
            table.writerow([text(row.entry.learner), text(row.entry.name), *numbers, text("; ".join(row.flags))])
        return file.getvalue().encode("utf-8-sig")

    def _gradescope(self, row: Row) -> bytes:
        tests = [
            {
                "name": task,
                "score": row.points[task],
                "max_score": weight,
                "status": "failed" if row.explanation(task) else "passed",
                "output": row.explanation(task),
            }
            for task, weight in self.book.weights.items()
        ]
        formats = {"test_output_format": "text", "test_name_format": "text", "stdout_visibility": "hidden"}
        return json.dumps({"score": row.score, **formats, "tests": tests}, indent=1).encode()
