"""Train a student on a teacher's answers to unlabelled texts, beside any labelled data."""

import argparse
import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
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
from absa_tf.config import DataConfig
from absa_tf.data import ReadOptions, data_files, open_table, read_examples, split_dev
from absa_tf.data.corpora.corpus import Corpus, check_labels, load_examples
from absa_tf.data.corpora.leaks import unseen_texts
from absa_tf.data.files import read_json
from absa_tf.data.rows.building import EMPTY_TEXT
from absa_tf.data.topics import read_topics
from absa_tf.errors import InputError
from absa_tf.runs import run_folder
from absa_tf.runs.prerequisites import check_prerequisites
from absa_tf.runs.writing import check_free

logger = logging.getLogger("absa_tf.distill")


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="absa-tf distill", description=__doc__)
    add = parser.add_argument
    add("--teacher", dest="labeller", required=True, metavar="RUN", help="one that finds aspects")
    add("--texts", nargs="+", type=Path, required=True, metavar="FILE", help="unlabelled reviews")
    add("--topics", help="names or a YAML file: also teach the teacher's topics")
    add(
        "--min-confidence",
        type=float,
        default=0.0,
        metavar="P",
        help="a less sure answer teaches its words but no polarity (default: %(default)s)",
    )
    add("--bfloat16", action="store_true", help="a faster teacher, on a CPU that has it")
    add("--out", type=Path, metavar="RUN", help="default: runs/PRESET")
    add_train_arguments(parser, with_teacher=False)
    args = parser.parse_args(argv)
    if not 0 <= args.min_confidence < 1:
        parser.error("--min-confidence must be at least 0 and below 1")
    config, out = config_from(args, needs_data=False), args.out or default_out(args)
    teacher = run_folder.check_run(args.labeller)
    if not run_folder.run_config(teacher).model.extract:
        raise InputError(f"{teacher} cannot find aspects; choose reviews-base or an encoder run")
    check_free(out, args.overwrite, [*reads_of(args, config), teacher, *args.texts, args.topics])
    check_prerequisites(config)
    topics = None if args.topics is None else read_topics(args.topics)
    corpus = _labelled(config.data, read_options(args), read_json(teacher / run_folder.LABELS))
    texts = _texts(args.texts, read_options(args), corpus)

    start_tensorflow(for_training=True)
    from absa_tf import training
    from absa_tf.training.devices import Workers, default_strategy
    from absa_tf.training.labelling import label_texts

    strategy = default_strategy(args.cpu_replicas)
    taught = label_texts(
        teacher, texts, topics=topics, min_confidence=args.min_confidence, bfloat16=args.bfloat16
    )
    if not any(aspect.is_scored for example in taught for aspect in example.aspects):
        raise InputError(
            f"the teacher found no aspect with a confidence of {args.min_confidence} or more; "
            "give reviews, or more of them, or lower --min-confidence"
        )
    if not corpus.dev:
        logger.info("With no labelled dev data, the dev figures are agreement with the teacher.")
        taught, dev = split_dev(taught, config.data.dev_fraction, config.data.split_seed)
        corpus = replace(corpus, dev=dev)
    corpus = replace(corpus, train=corpus.train + taught)
    metrics = training.train(
        config, out, corpus=corpus, overwrite=args.overwrite, strategy=strategy
    )
    if Workers(strategy).is_chief:
        print(describe_run(metrics, out))


def _labelled(config: DataConfig, options: ReadOptions, labels: list[str]) -> Corpus:
    """Whatever labelled data `config` names, under the teacher's labels."""
    if config.name or config.train:
        corpus = load_examples(config, options, labels)
    else:
        dev, test = (
            read_examples(data_files(source, part), options) if source else []
            for part, source in (("dev", config.dev), ("test", config.test))
        )
        corpus = Corpus([], dev, test, labels)
    for part in ("train", "dev", "test"):
        if examples := getattr(corpus, part):
            check_labels(examples, labels, f"the {part} data")
    return replace(corpus, labels=labels)


def _texts(files: Sequence[Path], options: ReadOptions, corpus: Corpus) -> list[str]:
    texts: list[str] = []
    problems: list[str] = []
    for file in files:
        with open_table(file, options) as table:
            for row in table:
                if row.problem == EMPTY_TEXT:  # A rating alone has nothing to learn from.
                    continue
                if row.problem:
                    problems.append(f"{table.name}, line {row.line}: {row.problem}")
                else:
                    texts.append(row.text)
    if problems:
        logger.warning(
            "%d rows cannot be read and are left out, first %s", len(problems), problems[0]
        )
    labelled = {example.text for example in corpus.train}
    held_out = (example.text for example in corpus.dev + corpus.test)
    kept = [text for text in unseen_texts(texts, held_out) if text not in labelled]
    if left := len(texts) - len(kept):
        logger.info("%d texts are left out: they repeat, or are in the labelled data.", left)
    if not kept:
        raise InputError("--texts has no text that the labelled data lacks; give other reviews")
    return kept


if __name__ == "__main__":
    sys.exit(main())
