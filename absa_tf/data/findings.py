"""What reading a file turned up."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    """A file's problems, which stop training, and its notes, which count what was left out."""

    name: str
    notes: Counter[str] = field(default_factory=Counter)
    _problems: list[tuple[float, str]] = field(default_factory=list)

    def add(self, line: int, problem: str) -> None:
        self._problems.append((line, f"{self.name}: line {line}: {problem}"))

    def add_fault(self, message: str) -> None:
        """Record a problem of the whole file, whose message names the file already."""
        self._problems.append((float("inf"), message))

    @property
    def problems(self) -> list[str]:
        return [message for _, message in sorted(self._problems)]

    @property
    def remarks(self) -> list[str]:
        return [f"{self.name}: {note}: {count:,}" for note, count in self.notes.items() if count]
