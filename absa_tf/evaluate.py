"""Score a run on a labelled file, or compare several runs on it."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import absa_tf
from absa_tf import scoring
from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.predicting import add_precision_arguments
from absa_tf.cli.reading import add_read_arguments, read_options
from absa_tf.data import data_files, read_examples
from absa_tf.data.corpora.corpus import check_labels
from absa_tf.data.files import read_json
from absa_tf.data.topics import MAX_TOPICS, read_topics
from absa_tf.errors import InputError
from absa_tf.records import Example
from absa_tf.runs import run_folder
from absa_tf.runs.writing import check_output
from absa_tf.scoring.printing import describe_comparison, describe_metrics
from absa_tf.scoring.topics import marked_topics


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="absa-tf evaluate", description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="RUN", help="the first is the baseline")
    parser.add_argument("file", type=Path, metavar="FILE", help="or a data name, or NAME:dev")
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write plots and mistakes")
    parser.add_argument("--robustness", action="store_true", help="also try altered sentences")
    parser.add_argument(
        "--topics", help="names or a YAML file to match (default: the topics that FILE marks)"
    )
    add_precision_arguments(parser, "score with 8-bit weights, as `predict` runs on a CPU")
    add_read_arguments(parser)
    args = parser.parse_args(argv)
    if args.html and len(args.runs) > 1:
        raise InputError("--html shows one run; evaluate each run on its own")
    folders = {run: run_folder.check_run(run) for run in args.runs}
    files = data_files(args.file, "test")
    if args.html:
        check_output(args.html, None, *files, args.topics)
    examples = read_examples(files, read_options(args))
    for folder in folders.values():
        check_labels(examples, read_json(folder / run_folder.LABELS), args.file)
    topics = None if args.topics is None else read_topics(args.topics)

    start_tensorflow()
    evaluations = {}
    for run, folder in folders.items():
        asked = topics or _marked(examples, folder)
        model = absa_tf.load(folder, bfloat16=args.bfloat16, topics=asked, int8=bool(args.int8))
        evaluation = evaluations[run] = scoring.evaluate(model, examples)
        if args.robustness:
            evaluation.metrics["robustness"] = scoring.probe_robustness(model, examples, evaluation)
        if args.html:
            from absa_tf.reporting.drawing.evaluation_page import (
                MAX_MISTAKES,
                write_evaluation_page,
            )

            write_evaluation_page(
                args.html,
                title=f"{folder.resolve().name} on {args.file.name}",
                metrics=evaluation.metrics,
                history=read_json(folder / run_folder.METRICS)["history"],
                mistakes=scoring.explain_mistakes(model, examples, evaluation, MAX_MISTAKES),
            )

    if len(args.runs) == 1:
        result: dict[str, Any] = evaluation.metrics
        text = describe_metrics(result)
    else:
        result = scoring.compare(evaluations)
        parts = [f"{run}: {describe_metrics(metrics)}" for run, metrics in result["runs"].items()]
        text = "\n\n".join([*parts, describe_comparison(result)])
    print(json.dumps(result, indent=2) if args.json else text)


def _marked(examples: Sequence[Example], run: Path) -> list[str] | None:
    names = marked_topics(examples)
    can_match = run_folder.run_config(run).model.encoder == "transformer"
    return names if can_match and 1 < len(names) <= MAX_TOPICS else None


if __name__ == "__main__":
    sys.exit(main())
