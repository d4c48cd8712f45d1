"""The class's names, and which of them a submission's path spells."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from erosion.errors import InputError
from erosion.gpu.source import read_text

_HEADINGS = {"name", "names", "full", "learner", "student", "students", "login", "user", "username", "id", "email"}


def words(name: str) -> tuple[str, ...]:
    """Without what file systems and course websites do to a name."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return tuple(re.findall(r"[^\W_]+", re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", letters)))


def read_roster(path: Path) -> list[str]:
    text = read_text(path)
    if "\N{REPLACEMENT CHARACTER}" in text or "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8, with one name on each line.")
    try:
        table = list(csv.reader(io.StringIO(re.sub(r"[;\t]", ",", text))))
    except csv.Error as error:
        raise InputError(f"{path} cannot be read ({error}). Give it one name on each line.") from None
    rows = [[cell.strip() for cell in row if cell.strip()] for row in table]
    for number, row in enumerate(rows, 1):
        if row[1:]:
            raise InputError(
                f"Line {number} of {path} has {len(row)} columns. Keep only the one with the names that are in the "
                "submissions' file names, and put quotes round a name with a comma in it."
            )
    names = list(dict.fromkeys(row[0] for row in rows if row and words(row[0])))
    names = names[1:] if names and _HEADINGS.issuperset(words(names[0])) else names
    if not names:
        raise InputError(f"{path} has no names in it. Put one on each line.")
    return names


class Roster:
    def __init__(self, names: Sequence[str]) -> None:
        self._words = {name: words(name) for name in names}
        # Canvas runs a name's words together, with the surname first.
        self._joined = {name: {"".join(w[i:] + w[:i]) for i in range(len(w))} for name, w in self._words.items()}

    def owners(self, path: str) -> list[str]:
        """The names that fit best. Ann Lee's folder has both "Ann" and "Ann Lee" in it, and is hers."""
        there = words(path)
        fits = {name: set(own) for name, own in self._words.items() if set(own) <= set(there)}
        fits |= {name: set(self._words[name]) for name, forms in self._joined.items() if not forms.isdisjoint(there)}
        best = [name for name, own in fits.items() if not any(own < other for other in fits.values())]
        in_order = [name for name in best if f" {' '.join(self._words[name])} " in f" {' '.join(there)} "]
        return in_order or best
