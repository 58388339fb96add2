"""Train a ready-made model by its recipe, and put it in the package. It resumes."""

import argparse
import io
import math
import random
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from absa_tf.cli import command, start_tensorflow
from absa_tf.config import DataConfig, dump_config, load_config, override
from absa_tf.data.corpora.corpus import Corpus
from absa_tf.data.files import read_json, staged, write_json
from absa_tf.records import Example
from absa_tf.runs import run_folder
from readymade.sources import LABELS, source, unlabelled

RECIPES = yaml.safe_load(Path(__file__).with_name("recipes.yaml").read_bytes())
TEACHER = "reviews-base"


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m readymade.build", description=__doc__)
    parser.add_argument("name", choices=run_folder.READY_MADE)
    parser.add_argument("--runs", type=Path, default=Path("runs/ready-made"), metavar="FOLDER")
    args = parser.parse_args(argv)
    start_tensorflow()
    from absa_tf import training

    recipe = RECIPES[args.name]
    run = recipe["continues"]
    if run not in run_folder.READY_MADE:
        run = _from_history(args.name, run, args.runs)
    for number, stage in enumerate(recipe["stages"]):
        settings = RECIPES["settings"] | recipe["settings"] | stage["settings"]
        config = load_config(recipe["preset"], settings | {"data.init": str(run)})
        run = args.runs / f"{args.name}-{number + 1}"
        if not run.exists():
            training.train(config, run, corpus=_corpus(stage, seed=number))
    ship(run, run_folder.READY_MADE_FOLDER / args.name, recipe["shipped"])


def _from_history(name: str, commit: str, runs: Path) -> Path:
    """The model as it was at `commit`. That commit's recipe built it from the plain encoder."""
    folder = runs / f"{name}-{commit}"
    if not folder.exists():
        git = ["git", "-C", str(Path(__file__).parents[1]), "archive"]
        archive = subprocess.check_output([*git, f"{commit}:absa_tf/runs/ready_made/{name}"])
        with staged(folder) as draft, tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(draft)
    return folder


def _mixed(shares: dict[str, float], part: str, seed: int) -> list[Example]:
    """That share of each source. A share above 1 repeats rows."""
    return [
        example
        for name, share in shares.items()
        for examples in [source(name, part)]
        for example in random.Random(seed).sample(
            examples * math.ceil(share), round(share * len(examples))
        )
    ]


def _corpus(stage: dict[str, Any], seed: int) -> Corpus[Example]:
    from absa_tf.training.labelling import label_texts

    chance = random.Random(seed)
    train = [
        one if chance.random() < stage.get("topics", 1) else _without_topics(one)
        for one in _mixed(stage["train"], "train", seed)
    ]
    for name, count in stage.get("taught", {}).items():
        texts, questions = zip(*unlabelled(name)[:count], strict=True)
        train += label_texts(TEACHER, texts, questions=questions)
    return Corpus(train, _mixed(stage["dev"], "dev", 0), [], LABELS)


def _without_topics(example: Example) -> Example:
    """Topic names and reasons pass through the encoder too, which doubles a row's cost."""
    aspects = tuple(replace(one, topic=None) for one in example.aspects)
    opinions = tuple(replace(one, topic=None, reason=None) for one in example.opinions)
    return replace(example, aspects=aspects, opinions=opinions)


def ship(run: Path, folder: Path, settings: dict[str, Any]) -> None:
    """The run without what its encoder can supply, and with the settings that `--init` takes."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = read_json(run / run_folder.MANIFEST)
    files = [run_folder.ADAPTER, run_folder.FEATURIZER, run_folder.LABELS, run_folder.METRICS]
    for name in files:
        (folder / name).write_bytes((run / name).read_bytes())
    changes: dict[str, Any] = {"data": DataConfig().model_dump()} | RECIPES["shipped"] | settings
    config = override(run_folder.run_config(run), changes)
    (folder / run_folder.CONFIG).write_text(dump_config(config), encoding="utf-8")
    write_json(folder / run_folder.MANIFEST, manifest | {"files": [*files, run_folder.CONFIG]})


if __name__ == "__main__":
    sys.exit(main())
