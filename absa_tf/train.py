"""Train a model on labelled aspects. With no options: encoder-small on the bundled sample."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.reading import read_options
from absa_tf.cli.training import (
    add_train_arguments,
    config_from,
    default_out,
    describe_run,
    reads_of,
)
from absa_tf.data.corpora.corpus import load_examples
from absa_tf.runs.prerequisites import check_prerequisites, inherited_labels
from absa_tf.runs.writing import check_free

DEMO_TEXTS = ("Great pizza, slow service.", "The battery dies by noon, but I love the screen.")


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="absa-tf train", description=__doc__)
    add_train_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="RUN", help="default: runs/PRESET")
    args = parser.parse_args(argv)
    config, out = config_from(args), args.out or default_out(args)
    check_free(out, args.overwrite, reads_of(args, config))
    check_prerequisites(config)
    corpus = load_examples(config.data, read_options(args), inherited_labels(config))

    start_tensorflow(for_training=True)
    from absa_tf import load, training
    from absa_tf.training.devices import Workers, default_strategy

    strategy = default_strategy(args.cpu_replicas)
    metrics = training.train(
        config, out, corpus=corpus, overwrite=args.overwrite, strategy=strategy
    )
    if not Workers(strategy).is_chief:
        return
    print(describe_run(metrics, out))
    if config.model.extract and not (config.data.train or config.data.name):
        for prediction in load(out).predict(DEMO_TEXTS):
            found = ", ".join(f"{one.term}: {one.polarity}" for one in prediction.aspects)
            print(f"{prediction.text}  ->  {found}")


if __name__ == "__main__":
    sys.exit(main())
