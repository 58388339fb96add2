"""Search hyperparameters on the dev set. Repeat the command to resume a search that was killed."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.reading import read_options
from absa_tf.cli.training import (
    add_train_arguments,
    config_from,
    count,
    default_out,
    describe_run,
    reads_of,
)
from absa_tf.config import override
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.data.rows.options import DEFAULT_OPTIONS
from absa_tf.errors import InputError
from absa_tf.runs.migration import config_to_resume
from absa_tf.runs.prerequisites import check_prerequisites, inherited_labels
from absa_tf.runs.stored import BEST_CONFIG, BEST_RUN, SEARCH, stored_files
from absa_tf.runs.writing import check_unread
from absa_tf.tuning.outcomes import Outcome
from absa_tf.tuning.plan import ALGORITHMS, Plan, default_algorithm
from absa_tf.tuning.space import load_space


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    if os.environ.get("TF_CONFIG"):
        raise InputError(
            "tune spreads trials over machines with a chief and workers; unset TF_CONFIG, and set "
            "KERASTUNER_ORACLE_IP, KERASTUNER_ORACLE_PORT and KERASTUNER_TUNER_ID"
        )
    given = {"train.epochs": args.max_epochs, "train.monitor": args.objective}
    config = override(config_from(args), {key: value for key, value in given.items() if value})
    check_prerequisites(config)
    out, algorithm = args.out or default_out(args, "searches"), args.algorithm
    if not args.overwrite:
        config = config_to_resume(config, out / SEARCH)  # The built-in space depends on it.
    space = load_space(args.space, config)
    plan = Plan(config, space, out, algorithm or default_algorithm(space), args.trials, args.seeds)
    check_unread(stored_files(out), [*reads_of(args, config), args.space, *plan.teachers])
    options = read_options(args)
    corpus = load_examples(config.data, options, inherited_labels(config))
    plan.settled(corpus).is_started(corpus, args.overwrite)

    start_tensorflow(for_training=True)
    from absa_tf.training.devices import default_strategy

    strategy = default_strategy(args.cpu_replicas)
    from absa_tf.tuning.search import search

    if found := search(plan, corpus, strategy, args.overwrite):
        print(_describe_trials(found.outcomes, found.best))
        print(describe_run(found.metrics, out / BEST_RUN))
        reading = "" if options == DEFAULT_OPTIONS else ", with the same options for reading files"
        print(f"To train it again{reading}: absa-tf train --config {out / BEST_CONFIG}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="absa-tf tune", description=__doc__)
    add_train_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="default: searches/PRESET")
    group = parser.add_argument_group("searching")
    group.add_argument("--space", type=Path, metavar="FILE", help="YAML (default: built in)")
    group.add_argument(
        "--algorithm", choices=ALGORITHMS, help="default: hyperband, or random for a small space"
    )
    group.add_argument(
        "--trials",
        type=count,
        default=20,
        metavar="N",
        help="counting the unchanged config and each Hyperband promotion (default: 20)",
    )
    group.add_argument(
        "--max-epochs",
        type=count,
        metavar="N",
        help="of any trial; Hyperband starts most at a third or a ninth (default: train.epochs)",
    )
    group.add_argument(
        "--objective",
        nargs="+",
        metavar="FIGURE",
        help="dev figures whose mean is maximised (default: train.monitor)",
    )
    group.add_argument(
        "--seeds", type=count, default=1, metavar="N", help="average each trial over N seeds"
    )
    return parser


def _describe_trials(outcomes: Sequence[Outcome], best: Outcome) -> str:
    unchanged, failed = outcomes[0], sum(bool(one.error) for one in outcomes)
    changes = [
        f"  {key}: {value}" + (f" (was {was})" if was != value else "")
        for key, value in best.settings.items()
        for was in [unchanged.settings.get(key, value)]
    ]
    lines = [
        f"{len(outcomes)} trials, of which {failed} failed.",
        f"Unchanged (trial 0): {unchanged.describe()}",
        f"Best (trial {best.number}): {best.describe()}",
    ]
    return "\n".join([*lines, *changes, ""])


if __name__ == "__main__":
    sys.exit(main())
