"""Count the project's own labelled rows, and compare a blind second labelling with the first."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from absa_tf.cli import command
from absa_tf.records import Example
from absa_tf.scoring.opinions import score_opinions, touch
from readymade.labels import DATA, read_labels


@command
def main(argv: Sequence[str] | None = None) -> None:
    figures: dict[str, Any] = {}
    for kind in ("written", "real", "measure"):
        files = sorted(DATA.glob(f"{kind}/*.jsonl"))
        figures[kind] = {"files": len(files), "rows": sum(len(read_labels(one)) for one in files)}
    measure = sorted(DATA.glob("blind/measure-*.jsonl"))
    training = sorted(set(DATA.glob("blind/*.jsonl")) - set(measure))
    figures |= {"blind, training": _agreement(training), "blind, measure": _agreement(measure)}
    print(json.dumps(figures, indent=1))


def _agreement(files: list[Path]) -> dict[str, float]:
    first: list[Example] = []
    second: list[Any] = []
    for path in files:
        name = re.sub("^(real|measure)-", r"\1/", path.name)
        original = {
            one.text: one for one in read_labels(DATA / ("" if "/" in name else "written") / name)
        }
        again = [one for one in read_labels(path) if one.text in original]
        first, second = first + [original[one.text] for one in again], second + again
    shared = [
        (one, other)
        for texts in zip(first, second, strict=True)
        for one in texts[0].opinions
        for other in texts[1].opinions
        if touch((one.start, one.end), (other.start, other.end))  # type: ignore[arg-type]
    ]
    scores = score_opinions(first, second)
    figures = {"rows": len(first)} | {name: one["f1"] for name, one in scores.items()}
    for field in ("polarity", "topic"):
        pairs = [(getattr(one, field), getattr(other, field)) for one, other in shared]
        if any(other for _, other in pairs):  # Some second labellings have no topics.
            figures[f"same {field}"] = sum(one == other for one, other in pairs) / len(pairs)
    return figures


if __name__ == "__main__":
    sys.exit(main())
