"""Train a ready-made model by its recipe, and put it in the package. It resumes."""

import argparse
import math
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from absa_tf.cli import command, start_tensorflow
from absa_tf.config import Config, DataConfig, dump_config, load_config, override
from absa_tf.data.corpus import Corpus
from absa_tf.data.files import read_json, write_json
from absa_tf.records import Example
from absa_tf.runs import run_folder
from absa_tf.runs.stored import LOGS
from readymade.sources import LABELS, source, unlabelled

RECIPES = yaml.safe_load(Path(__file__).with_name("recipes.yaml").read_bytes())
TEACHER = "reviews-base"


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m readymade.build", description=__doc__)
    parser.add_argument("name", choices=run_folder.READY_MADE)
    parser.add_argument("--runs", type=Path, default=Path("runs/ready-made"), metavar="FOLDER")
    parser.add_argument("--stages", type=int, metavar="N", help="stop after N, and ship nothing")
    args = parser.parse_args(argv)
    start_tensorflow()
    from absa_tf import training

    recipe, run = RECIPES[args.name], None
    for number, stage in enumerate(recipe["stages"][: args.stages]):
        settings = RECIPES["settings"] | recipe["settings"] | stage["settings"]
        config = load_config(recipe["preset"], settings | {"data.init": run and str(run)})
        run = args.runs / f"{args.name}-{number + 1}"
        if run.exists():
            continue
        corpus = _corpus(stage, seed=number)
        if "stop_after" in stage:
            _train_part(config, corpus, run, stage["stop_after"])
        else:
            training.train(config, run, corpus=corpus)
    if run and not args.stages:
        ship(run, run_folder.READY_MADE_FOLDER / args.name, recipe["shipped"])


def _train_part(config: Config, corpus: Corpus, run: Path, epochs: int) -> None:
    """Only the schedule's first `epochs`: the next stage takes over while the rate is high."""
    from absa_tf.training import devices, inputs, loop, runs

    given, folder = inputs.TrainingInputs(corpus), run_folder.unfinished_folder(run)
    folder.mkdir(parents=True, exist_ok=True)
    fitted = loop.fit(config, given, folder, devices.default_strategy(), stop_after=epochs)
    runs.finish(fitted, config, given, folder / LOGS, run, overwrite=False)


def _corpus(stage: dict[str, Any], seed: int) -> Corpus[Example]:
    from absa_tf.training.labelling import label_texts

    def mixed(part: str, seed: int) -> list[Example]:
        sets = [(source(name, part), share) for name, share in stage[part].items()]
        return [
            example
            for examples, share in sets
            for example in random.Random(seed).sample(
                examples * math.ceil(share), round(share * len(examples))
            )
        ]

    train = mixed("train", seed)
    for name, count in stage.get("taught", {}).items():
        texts, topics = unlabelled(name)
        train += label_texts(TEACHER, texts[:count], topics=topics, min_confidence=0.6)
    return Corpus(train, mixed("dev", 0), [], LABELS)


def ship(run: Path, folder: Path, settings: dict[str, Any]) -> None:
    """The run without what its encoder can supply, and with the settings that `--init` takes."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = read_json(run / run_folder.MANIFEST)
    files = [run_folder.ADAPTER, run_folder.FEATURIZER, run_folder.LABELS, run_folder.METRICS]
    for name in files:
        (folder / name).write_bytes((run / name).read_bytes())
    changes = {"data": DataConfig().model_dump()} | RECIPES["shipped"] | settings
    config: Config = override(run_folder.run_config(run), changes)
    (folder / run_folder.CONFIG).write_text(dump_config(config), encoding="utf-8")
    write_json(folder / run_folder.MANIFEST, manifest | {"files": [*files, run_folder.CONFIG]})


if __name__ == "__main__":
    sys.exit(main())
