"""The class's names, and which of them a submission's path spells."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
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
    # A spreadsheet may put a title, or sep=, above the heading.
    heading = next((number for number, name in enumerate(names[:6], 1) if _HEADINGS.issuperset(words(name))), 0)
    names = [name for name in names[heading:] if not name.startswith("sep=")]
    if not names:
        raise InputError(f"{path} has no names in it. Put one on each line.")
    return names


class Roster:
    def __init__(self, names: Sequence[str]) -> None:
        self._words = {name: words(name) for name in names}
        self._by_word, self._by_whole = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for name, own in self._words.items():
            self._by_word[own[0]].append(name)
            for first in range(len(own)):  # Canvas runs a name's words together, with the surname first.
                self._by_whole["".join(own[first:] + own[:first])].append(name)

    def owners(self, path: str) -> list[str]:
        """The names that fit best. Ann Lee's folder has both "Ann" and "Ann Lee" in it, and is hers."""
        there = words(path)
        spelled = [name for word in there for name in self._by_word[word] if set(self._words[name]) <= set(there)]
        joined = [name for word in there for name in self._by_whole[word]]
        fits = {name: set(self._words[name]) for name in spelled + joined}
        best = [name for name, own in fits.items() if not any(own < other for other in fits.values())]
        in_order = [name for name in best if f" {' '.join(self._words[name])} " in f" {' '.join(there)} "]
        return in_order or best
