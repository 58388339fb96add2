"""`absa-tf NAME ...`, the same as `python -m absa_tf.NAME ...`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

COMMANDS = {
    "analyze": "turn a file of reviews into a report, in one step",
    "train": "train a model on labelled aspects",
    "pretrain": "train the document-level teacher",
    "distill": "train a student on a teacher's answers",
    "check": "show what a data file holds, and every problem in it",
    "evaluate": "score runs on a labelled file",
    "predict": "find aspects and their sentiment",
    "report": "turn predictions into one HTML page",
    "suggest": "pre-fill a sample of reviews, to be corrected",
    "export": "write a run as a SavedModel for TF Serving",
    "serve": "answer gRPC and REST requests from an export",
    "tune": "search hyperparameters",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="absa-tf", description="Aspect-level sentiment analysis.")
    commands = parser.add_subparsers(dest="name", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(words[:1]).name
    return importlib.import_module(f"absa_tf.{name}").main(words[1:])


if __name__ == "__main__":
    sys.exit(main())
