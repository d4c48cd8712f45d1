"""Telling one learner's work from another's, however it is wrapped."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from erosion.errors import InputError
from erosion.grading.names import COPY, answers_below, recognised
from erosion.grading.roster import Roster, read_roster, words
from erosion.grading.unpack import Unpacker


@dataclass(frozen=True)
class Submission:
    name: str
    """As much of its path as tells it from the others."""
    root: Path | None
    """None if there is nothing to grade, and then `notes` says why."""
    learner: str = ""
    notes: tuple[str, ...] = ()


def find(source: Path, tree: Path, out: Path, roster: Path | None, single: bool) -> list[Submission]:
    """All of it is copied to `tree`. `out` is the folder that the results go to."""
    if not source.exists():
        raise InputError(f"There is no {source}. Name the folder, or the zip, that holds the submissions.")
    names = read_roster(roster) if roster else []
    unpacker = Unpacker({path.resolve() for path in (out, roster) if path})
    unpacker.copy(source.resolve(), tree)
    alone = single or not tree.is_dir() or _is_one_learners(tree)
    places = [tree] if alone else _members(tree)
    found = [_submission(place, tree, unpacker.troubles) for place in places]
    if not single and not any(each.root for each in found):
        why = f" ({unpacker.troubles[tree]})" if tree in unpacker.troubles else ""
        raise InputError(f"No answers were found in {source}{why}. It should hold a folder or a zip for each learner.")
    return _identified([replace(each, name=source.resolve().name) for each in found] if alone else found, names)


def _is_one_learners(top: Path) -> bool:
    """A workspace, a part of one, or nothing but loose answers with no author's name on them."""
    if _is_workspace(top):
        return True
    paths = [path for _, path in answers_below(top)]
    authored = any((found := recognised(path.name)) and found[1] for path in paths)
    return {path.parent for path in paths} == {top} and not authored


def _is_workspace(folder: Path) -> bool:
    return any(re.fullmatch(r"(?i)exercises|0\d_(rivers|hillshade)", entry.name) for entry in folder.iterdir())


def _members(group: Path) -> list[Path]:
    """Loose answers with their authors' names on them are put in a folder for each."""
    for entry in sorted(group.iterdir()):
        if entry.is_file() and (found := recognised(entry.name)) and found[1].strip("."):
            (group / found[1]).mkdir(exist_ok=True)
            entry.rename(group / found[1] / entry.name)
    return [place for entry in sorted(group.iterdir()) for place in (_members(entry) if _is_group(entry) else [entry])]


def _is_group(place: Path) -> bool:
    """Such as a section: two of its folders answer one task. Answers beside those make them backups, unless few."""
    if not place.is_dir() or place.is_symlink() or _is_workspace(place):
        return False
    held = {(place / path.relative_to(place).parts[0], name) for name, path in answers_below(place)}
    folded = [(holder, name) for holder, name in held if holder.is_dir()]
    loose = len(held) - len(folded)
    if any(count > 1 for count in Counter(name for _, name in folded).values()):
        return not loose or len({holder for holder, _ in folded}) > 2 * loose
    return not loose and any(_is_group(holder) for holder in {holder for holder, _ in folded})


def _submission(place: Path, tree: Path, troubles: dict[Path, str]) -> Submission:
    name = place.relative_to(tree).as_posix()
    notes = [
        f"unreadable: {why}" + ("" if path == place else f" ({path.relative_to(place).as_posix()})")
        for path, why in troubles.items()
        if path.is_relative_to(place)
    ]
    if any(answers_below(place)) and not place.is_symlink():
        return Submission(name, place, notes=tuple(notes[:3]))
    stray = place.is_file() and recognised(place.name)
    why = "stray: it is in nobody's folder, so it is not graded" if stray else "missing: it holds no answers"
    return Submission(name, None, notes=tuple(notes[:3] or [why]))


def _identified(found: list[Submission], names: list[str]) -> list[Submission]:
    """Each with its learner, and one more for each name that has none."""
    roster, placed, by_learner = Roster(names), [], defaultdict(list)
    for each in found:
        owners = roster.owners(each.name)
        own = re.sub(rf"(?i){COPY}?(\.zip)?$", "", each.name.rsplit("/", 1)[-1])
        why = f"it could be {' or '.join(owners)}" if owners else "no name in it matches"
        notes = [f"not placed on the roster: {why}"] * (bool(names) and len(owners) != 1)
        placed.append(replace(each, learner=owners[0] if len(owners) == 1 else own, notes=(*each.notes, *notes)))
        by_learner[words(placed[-1].learner)].append(each.name)
    for number, each in enumerate(placed):
        if others := [name for name in by_learner[words(each.learner)] if name != each.name]:
            placed[number] = replace(each, notes=(*each.notes, f"duplicate: also submitted as {', '.join(others[:5])}"))
    absent = [name for name in names if words(name) not in by_learner]
    return placed + [Submission(name, None, name, ("missing: nothing was submitted",)) for name in absent]
