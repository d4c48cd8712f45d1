"""Verdicts for programs: JSON, JUnit XML and GitHub Actions."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

from erosion.checker.verdict import Check, Verdict
from erosion.report.console import harmless

_IN_MESSAGE, _IN_PROPERTY = "%\r\n", "%\r\n:,"
"""What a GitHub Actions command must escape."""


def _check(check: Check) -> dict[str, object]:
    place = {"line": check.place.line, "file": check.place.file} if check.place else {"line": None, "file": None}
    return {"name": check.name, "passed": check.passed, "message": check.message, **place}


def as_json(renderer: str, verdicts: Sequence[Verdict]) -> str:
    tasks = [
        {
            "id": verdict.task,
            "passed": verdict.passed,
            "file": verdict.file or None,
            "checks": [_check(check) for check in verdict.checks],
            "mistakes": [asdict(mistake) for mistake in verdict.mistakes],
            "pattern": verdict.pattern,
            "notes": [_check(note) for note in verdict.notes],
            "printed": [asdict(printed) for printed in verdict.printed],
        }
        for verdict in verdicts
    ]
    return json.dumps({"renderer": renderer, "passed": all(v.passed for v in verdicts), "tasks": tasks}, indent=1)


def explanation(verdict: Verdict) -> str:
    """Why it failed, as plain text. Empty if it passed."""
    failed = [check for check in verdict.checks if not check.passed]
    if verdict.untouched and failed:
        return f"{verdict.file or 'This'} is still the stub."
    lines = [f"{c.place.file}:{c.place.line}: {c.message}" if c.place else c.message or c.name for c in failed]
    advice = [m.message for m in verdict.mistakes if m.message not in {check.message for check in failed}]
    return harmless("\n".join([*lines, *advice, verdict.pattern]).strip()) if failed else ""


def as_junit(suites: Mapping[str, Mapping[str, str]]) -> bytes:
    """Each suite has a test case for each task, with its explanation."""
    root = ElementTree.Element("testsuites")
    for name, tasks in suites.items():
        counts = {"tests": str(len(tasks)), "failures": str(sum(map(bool, tasks.values()))), "errors": "0"}
        suite = ElementTree.SubElement(root, "testsuite", counts, name=harmless(name))
        for task, why in tasks.items():
            case = ElementTree.SubElement(suite, "testcase", classname=harmless(name), name=task)
            if why:
                ElementTree.SubElement(case, "failure", message=harmless(why.split("\n")[0])).text = harmless(why)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def annotation(verdict: Verdict, file: Path) -> str:
    """A GitHub Actions command that marks the line at fault or, if no one line is, the top of `file`."""

    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in text)

    place = next((check.place for check in verdict.checks if check.place and not check.passed), None)
    path = os.path.relpath(place.file if place else file, os.environ.get("GITHUB_WORKSPACE"))
    details = {"file": harmless(Path(path).as_posix()), "line": str(place.line if place else 1), "title": verdict.task}
    listed = ",".join(f"{key}={escaped(value, _IN_PROPERTY)}" for key, value in details.items())
    return f"::error {listed}::{escaped(explanation(verdict), _IN_MESSAGE)}"
