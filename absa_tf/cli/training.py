"""The options that `train`, `pretrain` and `tune` share, and the config that they describe."""

import argparse
import logging
from pathlib import Path
from typing import Any

from absa_tf.cli.reading import add_read_arguments
from absa_tf.config import PRESETS, Config, DataConfig, load_config, parse_override
from absa_tf.config.idle import idle_changes
from absa_tf.config.loading import config_files, preset_of
from absa_tf.data import DATASET_NAMES
from absa_tf.errors import InputError
from absa_tf.runs import run_folder
from absa_tf.runs.writing import Reads, training_reads
from absa_tf.scoring.metrics import figures
from absa_tf.scoring.printing import describe_metrics

logger = logging.getLogger(__name__)
DEFAULT_PRESET = "encoder-small"
_REHEARSED = 300
_RELIABLE_COUNT = 100


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number from 1, not {text!r}")
    return int(text)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--train", nargs="+", metavar="FILE", help="labelled files or data names")
    parser.add_argument("--dev", metavar="FILE", help="for choosing (default: cut from training)")
    parser.add_argument("--test", metavar="FILE", help="scored once, after everything is chosen")
    parser.add_argument(
        "--vectors", metavar="FILE_OR_NAME", help="a BiLSTM's word vectors, or glove.840B.300d"
    )
    parser.add_argument("--config", type=Path, metavar="FILE", help="YAML that extends a preset")
    parser.add_argument("--seed", type=int, metavar="N")
    parser.add_argument(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="change settings, such as train.epochs=2",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the run or search in --out"
    )
    parser.add_argument(
        "--cpu-replicas",
        type=count,
        metavar="N",
        help="train on N logical CPU devices (default: every visible GPU, or the CPU as one)",
    )
    add_read_arguments(parser)


def add_train_arguments(parser: argparse.ArgumentParser, with_teacher: bool = True) -> None:
    parser.add_argument("--model", choices=PRESETS, help=f"a preset (default: {DEFAULT_PRESET})")
    parser.add_argument("--data", choices=DATASET_NAMES, help="a named data set (default: sample)")
    if with_teacher:
        parser.add_argument("--teacher", metavar="RUN", help="a run made by pretrain")
    parser.add_argument("--init", metavar="RUN", help="continue from this trained run")
    add_common_arguments(parser)


def config_from(
    args: argparse.Namespace, default_preset: str = DEFAULT_PRESET, needs_data: bool = True
) -> Config:
    given = {name: value for name, value in vars(args).items() if value is not None}
    if "model" in given and ("config" in given or "init" in given):
        raise InputError("--model cannot go with --config or --init, which bring their own model")
    source = given.get("config") or given.get("model") or default_preset
    overrides: dict[str, Any] = {}
    if "init" in given and "config" not in given:
        # The run's model and recipe, on new data.
        source = run_folder.check_run(given["init"]) / run_folder.CONFIG
        overrides["data"] = DataConfig().model_dump()
        overrides["train.rehearse"] = load_config(source).train.rehearse or _REHEARSED
    if "data" in given or "train" in given:
        overrides |= {"data.name": given.get("data"), "data.train": given.get("train", [])}
        own = load_config(source).data
        if own.name or own.train:  # Its dev and test files belong to the data that is replaced.
            overrides |= {"data.dev": None, "data.test": None}
    for name in given.keys() & {"dev", "test", "vectors", "teacher", "init"}:
        overrides[f"data.{name}"] = given[name]
    if "seed" in given:
        overrides["seed"] = given["seed"]
    config = load_config(source, overrides | dict(map(parse_override, args.set)))

    if needs_data and config.data.init and not (config.data.name or config.data.train):
        raise InputError("--init needs the data to continue on: add --train FILE or --data NAME")
    for warning in idle_changes(config, preset_of(source, config)):
        logger.warning(warning)
    return config


def reads_of(args: argparse.Namespace, config: Config) -> Reads:
    return [*training_reads(config), *(config_files(args.config) if args.config else ())]


def default_out(args: argparse.Namespace, parent: str = "runs") -> Path:
    continued = f"{Path(args.init).name}-continued" if args.init else DEFAULT_PRESET
    return Path(parent, args.model or (args.config.stem if args.config else continued))


def describe_run(metrics: dict[str, Any], out: Path) -> str:
    splits = [
        f"{name}: {describe_metrics(metrics[name])}\n"
        for name in ("dev", "test")
        if name in metrics
    ]
    saved = f"Saved {out}, with the weights of epoch {metrics['best_epoch']}"
    if metrics.get("refitted"):
        saved = (
            f"Saved {out}, refitted on train plus dev. The dev figures are from before that, at "
            f"epoch {metrics['best_epoch']}"
        )
    changes = [_change(name, one, metrics[name]) for name, one in metrics.get("before", {}).items()]
    return "\n".join([*splits, *changes, f"{saved}."])


def _change(split: str, before: dict[str, float], after: dict[str, Any]) -> str:
    now = figures(after)
    shown = [
        name for name in ("accuracy", "macro_f1", "end_to_end_f1") if name in before.keys() & now
    ]
    line = f"Before and after, on {after['count']} held-out {split} aspects: " + ", ".join(
        f"{name} {before[name]:.1%} -> {now[name]:.1%}" for name in shown
    )
    if after["count"] < _RELIABLE_COUNT:
        line += f"\nwarning: too few to tell; give --{split} {_RELIABLE_COUNT} or more aspects"
    return line
