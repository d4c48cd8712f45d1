"""A submission's answers. Nothing else in it is read, and nothing outside it."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from erosion.checker.answer import Answer, AnswerFile, MissingAnswerError
from erosion.course.task import Task
from erosion.gpu.source import read_bytes, read_text
from erosion.grading.names import answers_below


class Answers:
    def __init__(self, root: Path) -> None:
        self.root, self._by_name = root.resolve(), defaultdict(list)
        for name, path in answers_below(self.root):
            self._by_name[name].append(path)
        self._includes = sorted(self.root.glob("**/shaders/include"))
        self._choices: dict[str, str] = {}
        self._taken: dict[str, Path] = {}

    def read(self, task: Task) -> Answer:
        files = {}
        for name in task.files:
            path = self._path(task, name)
            # Those of its own workspace come first.
            includes = sorted(
                self._includes, key=lambda each: (not path.is_relative_to(each.parents[1]), -len(each.parts))
            )
            files[name] = AnswerFile.of(path, read_bytes(path), task, includes, self.root)
        return Answer(task, files)

    def _path(self, task: Task, name: str) -> Path:
        """Work before a stub; then the right name, the fewest zips, the place where `init` put it, the top folder."""
        found = [path for path in self._by_name[name] if path.resolve().is_relative_to(self.root) and path.is_file()]
        if not found:
            link = bool(self._by_name[name])
            raise MissingAnswerError(f"{name} is {'a link to something outside' if link else 'not in'} the submission.")
        texts, stub = {path: read_text(path).split() for path in found}, read_text(task.stub(name)).split()

        def rank(path: Path) -> tuple[int, ...]:
            parts = path.relative_to(self.root).parts
            usual = path.match(f"exercises/*/*{task.id}/*")
            zips = sum(part.lower().endswith(".zip") for part in parts)
            return texts[path] == stub, path.name.lower() != name, zips, not usual, len(parts)

        best = min(found, key=rank)
        rivals = [path for path in found if texts[path] not in (texts[best], stub)]
        if tied := [path for path in rivals if rank(path) == rank(best)]:
            self._choices[name] = f"ambiguous: {self._listed([best, *tied])} differ, so neither is graded"
            raise MissingAnswerError(
                f"{self._listed([best, *tied])} differ, and either could be {name}. Send only one."
            )
        if rivals:
            self._choices[name] = f"chosen: {self._listed([best])}, and not {self._listed(rivals)}"
        elif best.name.lower() != name:
            self._choices[name] = f"chosen: {self._listed([best])}, as {name}"
        self._taken[name] = best
        return best

    def _listed(self, paths: Sequence[Path]) -> str:
        return " and ".join(path.relative_to(self.root).as_posix() for path in paths[:3])

    def survey(self, tasks: list[Task]) -> tuple[str, list[str]]:
        """A digest of all that could change a mark for these tasks, and the choices that a teacher should know of."""
        parts = []
        used = [earlier for task in tasks if task.finale for earlier in task.finale.uses]
        for task in dict.fromkeys([*tasks, *used]):
            try:
                parts.append(self.read(task).digest)
            except MissingAnswerError as error:
                parts.append(str(error))
        notes = list(self._choices.values())
        notes[3:] = [f"and {len(notes) - 3} more such"] * bool(notes[3:])
        tops = {path.relative_to(self.root).parts[0] for path in self._taken.values() if path.parent != self.root}
        if len(tops) > 1 and not any(top[:2].isdigit() and top[2:3] == "_" for top in tops):
            notes.append(f"pooled: {', '.join(sorted(tops)[:5])} are taken to be one learner's")
        return hashlib.sha256(ascii(parts).encode()).hexdigest(), notes
