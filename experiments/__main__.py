"""Run the experiments in configs/ that have no result yet, then build docs/results.md.

Stop it at any time and repeat it to go on. Two commands at once share the runs between them.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command
from absa_tf.cli.training import count
from experiments.page import write_page
from experiments.plan import planned_runs
from experiments.results import Results
from experiments.runner import Runner
from experiments.tables import Summary

ROOT = Path(__file__).parents[1]
CONFIGS = ROOT / "configs"
DOCS = ROOT / "docs"
RESULTS = ROOT / "experiments" / "results.jsonl"


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m experiments", description=__doc__)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="such as 'tables/*'")
    parser.add_argument("--seeds", type=count, metavar="N", help="only the first N of each")
    parser.add_argument("--vectors", metavar="FILE", help="in place of glove.840B.300d")
    parser.add_argument(
        "--documents",
        type=Path,
        default=Path(os.environ.get("ABSA_TF_DATA", ""), "documents"),
        metavar="FOLDER",
        help="holds the teachers' training files (default: documents/ in ABSA_TF_DATA)",
    )
    parser.add_argument("--runs", type=Path, default=ROOT / "runs", metavar="FOLDER")
    parser.add_argument("--page-only", action="store_true", help="train nothing")
    args = parser.parse_args(argv)

    results = Results(RESULTS)
    if not args.page_only:
        runner = Runner(results, args.runs.resolve(), args.documents.resolve(), args.vectors)
        chosen = planned_runs(CONFIGS, args.patterns)
        runner.run_all(run for run in chosen if not args.seeds or run.seed < args.seeds)
    write_page(Summary(planned_runs(CONFIGS), results), DOCS)


if __name__ == "__main__":
    sys.exit(main())
