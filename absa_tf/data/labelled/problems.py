"""The problems and notes that reading a labelled file collects."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

_PARTICULARS = re.compile(r"""(?<!\w)(['"]).*?(?:\1(?!\w)|$)|-?\d[\d,]*""")
_MAX_REPEATS = 3
_MAX_VARIANTS = 10
_LINES_SHOWN = 5


@dataclass
class FileProblems:
    """A file's problems, which stop training, and its notes, which count what was left out."""

    name: str
    notes: Counter[str] = field(default_factory=Counter)
    columns: list[str] = field(default_factory=list)
    """Says which columns were taken."""
    _lines: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    _faults: list[str] = field(default_factory=list)

    def add(self, line: int, problem: str) -> None:
        self._lines[problem].append(line)

    def add_fault(self, message: str) -> None:
        """Record a problem of the whole file, whose message names the file already."""
        self._faults.append(message)

    @property
    def count(self) -> int:
        return sum(map(len, self._lines.values())) + len(self._faults)

    @property
    def messages(self) -> list[str]:
        """In order of line. One that repeats, exactly or but for its values, is given once."""
        kinds = defaultdict(list)
        for problem, lines in self._lines.items():
            kinds[_PARTICULARS.sub("", problem)].append([(line, problem) for line in lines])
        listed = []
        for variants in kinds.values():
            merged = [[each for variant in variants for each in variant]]
            for group in map(sorted, merged if len(variants) > _MAX_VARIANTS else variants):
                listed += group if len(group) <= _MAX_REPEATS else [_once(group)]
        by_line = [f"{self.name}: line {line}: {problem}" for line, problem in sorted(listed)]
        return by_line + sorted(self._faults)

    @property
    def remarks(self) -> list[str]:
        return [f"{self.name}: {note}: {count:,}" for note, count in self.notes.items() if count]


def _once(group: list[tuple[int, str]]) -> tuple[int, str]:
    lines = [str(line) for line, _ in group[:_LINES_SHOWN]] + ["..."] * (len(group) > _LINES_SHOWN)
    return group[0][0], f"{group[0][1]} ({len(group):,} rows like this: lines {', '.join(lines)})"
