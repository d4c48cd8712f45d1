"""Verdicts for programs: JSON and JUnit XML."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from erosion.checker.verdict import Check, Verdict
from erosion.report.console import harmless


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


def as_junit(verdicts: Sequence[Verdict]) -> bytes:
    """One test case a task."""
    failures = sum(not verdict.passed for verdict in verdicts)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", name="erosion", tests=str(len(verdicts)), failures=str(failures), errors="0"
    )
    for verdict in verdicts:
        case = ElementTree.SubElement(suite, "testcase", classname="erosion", name=verdict.task)
        failed = [check for check in verdict.checks if not check.passed]
        if failed:
            lines = [f"{c.place.file}:{c.place.line}: {c.message}" if c.place else c.message for c in failed]
            advice = [m.message for m in verdict.mistakes if m.message not in {check.message for check in failed}]
            failure = ElementTree.SubElement(case, "failure", message=harmless(failed[0].message))
            failure.text = harmless("\n".join([*lines, *advice, verdict.pattern]).strip())
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
