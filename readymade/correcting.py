"""Measure what a few labelled laptop sentences do for the default model. It resumes."""

import argparse
import itertools
import json
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import absa_tf
from absa_tf import scoring
from absa_tf.bulk.suggesting import most_worth_labelling
from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.training import add_train_arguments, config_from
from absa_tf.data import split_dev
from absa_tf.data.corpus import Corpus
from absa_tf.data.files import read_json, write_json
from absa_tf.records import Example
from absa_tf.scoring.metrics import figures
from readymade.sources import LABELS, unseen

RESULTS = Path(__file__).with_name("correcting.json")
_POOL, _DEV_TEXTS = 1500, 600
_KEPT = ("accuracy", "macro_f1", "ece", "extraction_f1", "end_to_end_f1")


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m readymade.correcting", description=__doc__)
    add_train_arguments(parser)
    parser.add_argument("--on-dev", action="store_true", help="one seed, to choose settings by")
    parser.set_defaults(init="reviews-small")
    args = parser.parse_args(argv)
    start_tensorflow()
    parent, laptops = absa_tf.load(args.init), unseen("semeval14-laptops:train")
    random.Random(0).shuffle(laptops)
    if args.on_dev:
        restaurants = random.Random(0).sample(unseen("semeval14-restaurants:train"), _DEV_TEXTS)
        held_out = {"laptops": laptops[:_DEV_TEXTS], "restaurants": restaurants}
    else:
        held_out = {name: unseen(f"semeval14-{name}:test") for name in ("laptops", "restaurants")}

    results = read_json(RESULTS) if RESULTS.exists() and not args.on_dev else {}
    results["before"] = _scores(parent, held_out)
    seeds, ways = (1, ["suggest"]) if args.on_dev else (3, ["suggest", "random"])
    for seed, count, way in itertools.product(range(seeds), (50, 200), ways):
        if (name := f"{way}, {count} rows, seed {seed}") in results:
            continue
        pool = random.Random(seed).sample(laptops[_DEV_TEXTS:], _POOL)
        rows = _suggested(parent, pool, count) if way == "suggest" else pool[:count]
        args.seed = seed
        results[name] = _corrected(args, rows, held_out)
        if not args.on_dev:
            write_json(RESULTS, results)
    print(json.dumps(results, indent=1))


def _suggested(model: Any, pool: list[Example], count: int) -> list[Example]:
    by_text = {one.text: one for one in pool}
    answers = [one.to_dict() for one in model.predict(list(by_text))]
    return [by_text[one["text"]] for one in most_worth_labelling(answers, count)]


def _corrected(
    args: argparse.Namespace, rows: list[Example], held_out: dict[str, list[Example]]
) -> dict[str, Any]:
    from absa_tf import training

    config = config_from(args, needs_data=False)
    train, dev = split_dev(rows, config.data.dev_fraction, config.data.split_seed)
    with tempfile.TemporaryDirectory() as folder:
        training.train(config, Path(folder, "run"), corpus=Corpus(train, dev, [], LABELS))
        return _scores(absa_tf.load(Path(folder, "run")), held_out)


def _scores(model: Any, held_out: dict[str, list[Example]]) -> dict[str, Any]:
    scores = {}
    for name, examples in held_out.items():
        metrics = scoring.evaluate(model, examples).metrics
        scores[name] = {key: round((metrics | figures(metrics))[key], 4) for key in _KEPT}
    return scores


if __name__ == "__main__":
    sys.exit(main())
