"""The manual's examples run, its links lead somewhere, and what it says of the code's layout holds."""

import ast
import re
import shlex
import subprocess

import pytest
from support import ROOT, erosion

from erosion.models.catalogue import MODELS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *ROOT.glob("exercises/*/*_seep/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python"):
        exec(block, {})
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True) or [""]
        # Bare `erosion` waits for saves, and the benchmark takes minutes. Each has tests of its own.
        if words[0] == "erosion" and words[1:2] not in ([], ["bench"]):
            erosion(*words[1:], cwd=tmp_path)
        elif words[0] == "jq":
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_the_table_of_parameters_is_true(model):
    rows = re.findall(r"\| `(\w+)` \| (\S+) \| (\S+) to (\S+) \|", (ROOT / f"docs/{model.name}.md").read_text())
    assert [(name, *map(float, numbers)) for name, *numbers in rows] == [
        (p.name, p.default, p.low, p.high) for p in model.parameters
    ]


def test_imports_run_one_way():
    table = (ROOT / "docs/architecture.md").read_text()
    order = ["assets", "errors", "files", *re.findall(r"\| `erosion/(\w+)", table), "bench", "cli"]
    for path in (ROOT / "erosion").glob("*/**/*.py"):
        allowed = order[: order.index(path.relative_to(ROOT).parts[1]) + 1]
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("erosion."):
                assert node.module.split(".")[1] in allowed, f"{path} imports {node.module}"
