"""Pick the reviews most worth labelling, and fill in the model's answers to be corrected."""

import argparse
import io
import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import absa_tf
from absa_tf.bulk.job import OUTPUT_EXTENSIONS, Job
from absa_tf.bulk.spreadsheets import TABLE_EXTENSIONS, write_table
from absa_tf.bulk.stream import tasks_from_table
from absa_tf.bulk.suggesting import label_studio_task, most_worth_labelling, sheet
from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.reading import add_read_arguments, read_options
from absa_tf.cli.training import count
from absa_tf.data import open_table
from absa_tf.data.files import staged, write_json
from absa_tf.errors import InputError
from absa_tf.inference.layout import json_line
from absa_tf.runs.run_folder import check_run
from absa_tf.runs.writing import check_output

logger = logging.getLogger("absa_tf.suggest")


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="absa-tf suggest", description=__doc__)
    add = parser.add_argument
    add("run", metavar="RUN", help="a ready-made model, or a run folder")
    add("file", type=Path, metavar="FILE", help="unlabelled reviews")
    add("--count", type=count, default=50, metavar="N", help="reviews to pick (default: 50)")
    add("--out", type=Path, required=True, metavar="FILE", help="a table; .json for Label Studio")
    add("--overwrite", action="store_true", help="replace --out, with any corrections in it")
    add_read_arguments(parser)
    args = parser.parse_args(argv)
    check_run(args.run)
    check_output(args.out, OUTPUT_EXTENSIONS, args.file)
    if args.out.exists() and not args.overwrite:
        raise InputError(f"{args.out} may hold corrections; choose another --out, or --overwrite")

    answers = io.BytesIO()
    with open_table(args.file, read_options(args)) as table:
        start_tensorflow()
        job = Job(absa_tf.load(args.run))
        logger.info(job.to_stream(tasks_from_table(table, job.analyzer), answers))
    answers.seek(0)
    chosen = most_worth_labelling(list(map(json.loads, answers)), args.count)
    if not chosen:
        raise InputError(f"{args.file} has no review that could be answered")
    if args.out.suffix.lower() in TABLE_EXTENSIONS:
        write_table(args.out, lambda: sheet(chosen))
    else:
        with staged(args.out) as draft:
            if args.out.suffix.lower() == ".json":
                write_json(draft, list(map(label_studio_task, chosen)))
            else:
                draft.write_bytes(b"".join(map(json_line, chosen)))
    step, corrected = "Correct them", args.out
    if args.out.suffix.lower() == ".json":
        step, corrected = "Submit them in Label Studio and export JSON", "EXPORT.json"
    logger.info(
        f"Wrote {len(chosen)} reviews. {step}, then: "
        f"absa-tf train --init {args.run} --train {corrected}"
    )


if __name__ == "__main__":
    sys.exit(main())
