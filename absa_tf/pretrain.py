"""Train the document-level teacher that atn-ag and atn-af learn from."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.reading import read_options
from absa_tf.cli.training import add_common_arguments, config_from, describe_run, reads_of
from absa_tf.config.loading import DOCUMENT_MODEL_PRESET
from absa_tf.data.corpora.corpus import load_documents
from absa_tf.runs.prerequisites import check_prerequisites
from absa_tf.runs.writing import check_free


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="absa-tf pretrain", description=__doc__)
    add_common_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="RUN", required=True)
    args = parser.parse_args(argv)
    config = config_from(args, DOCUMENT_MODEL_PRESET)
    check_free(args.out, args.overwrite, reads_of(args, config))
    check_prerequisites(config, is_teacher=True)
    corpus = load_documents(config.data, read_options(args))

    start_tensorflow(for_training=True)
    from absa_tf import training
    from absa_tf.training.devices import Workers, default_strategy

    strategy = default_strategy(args.cpu_replicas)
    metrics = training.pretrain(
        config, args.out, corpus=corpus, overwrite=args.overwrite, strategy=strategy
    )
    if Workers(strategy).is_chief:
        print(describe_run(metrics, args.out))


if __name__ == "__main__":
    sys.exit(main())
