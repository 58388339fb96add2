"""Measure what a few corrected reviews do for a model.

A pool's own labels stand in for the corrections. They reach `train --init` in the sheet that
`suggest` writes. The trial runs are deleted, and a measure that was stopped resumes.
"""

import argparse
import hashlib
import itertools
import random
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import absa_tf
from absa_tf.bulk.correction_sheet import sheet
from absa_tf.bulk.spreadsheets import write_table
from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.training import add_train_arguments, config_from, count
from absa_tf.config import Config, dump_config, override
from absa_tf.data.files import read_json, staged, write_json
from absa_tf.data.words.terms import folded_words
from absa_tf.errors import InputError
from absa_tf.inference.layout import Record
from absa_tf.records import Example
from absa_tf.runs.run_folder import digest
from readymade.measure import feedback, summary, text_counts
from readymade.sources import unseen

RESULTS = Path(__file__).with_name("correcting.json")
_POOLS = {"dmaste-unseen": "dev", "aste-14lap": "train"}
"""With the part that is corrected. The models learned the first one's guide, not the other's."""
_TEST_TEXTS = 600


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m readymade.correcting", description=__doc__)
    add = parser.add_argument
    add("--pool", choices=_POOLS, default="dmaste-unseen")
    add("--counts", type=count, nargs="+", default=[50, 200], metavar="N", help="reviews corrected")
    add("--seeds", type=count, default=3, metavar="N")
    add("--on-dev", action="store_true", help="score on a part of the pool, to choose settings by")
    add("--out", type=Path, default=RESULTS, metavar="FILE", help="the results, as JSON")
    add_train_arguments(parser)
    parser.set_defaults(init="reviews-small")
    return parser


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    config = config_from(args, needs_data=False)
    pool, held_out = _data(args.pool, args.on_dev)
    if max(args.counts) > len(pool):
        raise InputError(f"this pool has only {len(pool)} reviews; lower --counts")
    start_tensorflow(for_training=True)
    parent, weights = absa_tf.load(args.init, int8=False), digest(args.init)
    stored = read_json(args.out) if args.out.exists() else {}
    results = stored.setdefault(", ".join([args.pool, *["on dev"] * args.on_dev, *args.set]), {})

    def measure(name: str, trial: Config, rows: list[Example]) -> dict[str, Any]:
        """A stored result counts only if its model, recipe, rows and test are still the same."""
        inputs = repr((weights, dump_config(trial), list(map(as_record, rows)), held_out))
        identity = hashlib.sha256(inputs.encode()).hexdigest()[:12]
        if results.get(name, {}).get("identity") != identity:
            scores = _corrected(trial, rows, held_out) if rows else _scores(parent, held_out)
            words = sum(len(folded_words(one.text)) for one in rows)
            results[name] = scores | {"words": words, "identity": identity}
            with staged(args.out) as draft:
                write_json(draft, stored)
        return results[name]

    groups = {"none": [measure("before", config, [])]}
    for seed, size in itertools.product(range(args.seeds), args.counts):
        name, rows = f"{size} rows", random.Random(seed).sample(pool, len(pool))[:size]
        result = measure(f"{name}, seed {seed}", override(config, {"seed": seed}), rows)
        groups.setdefault(name, []).append(result)
    print(_table(groups))


def _data(name: str, on_dev: bool) -> tuple[list[Example], dict[str, list[Example]]]:
    """The pool; and to score on, texts like it and others that show what is forgotten."""

    def shuffled(part: str) -> list[Example]:
        rows = unseen(f"{name}:{part}")
        return random.Random(0).sample(rows, len(rows))

    pool = shuffled(_POOLS[name])
    if on_dev:
        test, pool = pool[: len(pool) // 4], pool[len(pool) // 4 :]
    else:
        test = shuffled("test")[:_TEST_TEXTS]
    real = (rows for key, rows in feedback("dev").items() if "written-" not in key)
    return pool, {"f1": test, "f1 elsewhere": [one for rows in real for one in rows]}


def as_record(example: Example) -> Record:
    """The labels as an answer that needs no more correcting."""

    def fields(finding: Any) -> Record:
        known = {name: value for name, value in asdict(finding).items() if value is not None}
        return known | {"confidence": 1}

    opinions = [
        fields(one) | {"text": example.text[one.start : one.end], "aspect": one.aspect}
        for one in example.opinions
        if one.start is not None
    ]
    labels = {"aspects": list(map(fields, example.aspects)), "opinions": opinions}
    return {"text": example.text, "question": example.question} | labels


def _corrected(
    config: Config, rows: list[Example], held_out: dict[str, list[Example]]
) -> dict[str, float]:
    from absa_tf import training
    from absa_tf.inference.keras_predictor import KerasPredictor

    with tempfile.TemporaryDirectory() as folder:
        file, run = Path(folder, "corrected.csv"), Path(folder, "run")
        write_table(file, lambda: sheet(list(map(as_record, rows)), has_topics=True))
        training.train(override(config, {"data.train": [str(file)]}), run)
        return _scores(KerasPredictor.load(run), held_out)  # `load` would export it first.


def _scores(model: Any, held_out: dict[str, list[Example]]) -> dict[str, float]:
    """Overlap F1 of opinions, each with its aspect and polarity."""
    return {name: summary(text_counts(model, rows))["f1"][0] for name, rows in held_out.items()}


def _table(groups: dict[str, list[dict[str, Any]]]) -> str:
    """Means and standard deviations."""

    def cell(values: list[float]) -> str:
        spread = f" ± {100 * statistics.stdev(values):.1f}" if len(values) > 1 else ""
        return f"{100 * statistics.mean(values):.1f}{spread}"

    lines = ["| Corrected | Words | F1 | F1 elsewhere |", "|---|---:|---:|---:|"]
    for name, runs in groups.items():
        words = statistics.mean(one["words"] for one in runs)
        scores = (cell([one[key] for one in runs]) for key in ("f1", "f1 elsewhere"))
        lines.append(f"| {name} | {words:,.0f} | {' | '.join(scores)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    sys.exit(main())
