"""Score files of reviews with Apache Beam. Options that are not listed here go to the runner."""

import argparse
import glob
import sys
from collections.abc import Sequence

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import RunInference
from apache_beam.options.pipeline_options import PipelineOptions

from absa_tf import InputError
from absa_tf.beam import AspectModelHandler, ReadReviews
from absa_tf.cli import command
from absa_tf.cli.reading import add_read_arguments, read_options
from absa_tf.inference.layout import json_line


@command
def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--input", required=True, help="files, such as 'gs://BUCKET/*.csv'")
    parser.add_argument("--output", required=True, help="the start of the .jsonl files' names")
    parser.add_argument("--run", default="reviews-small", help="a ready-made model or a run")
    parser.add_argument("--topics", help="names with commas between them, or a YAML file")
    parser.add_argument("--question", help="what the texts answer, such as 'What was bad?'")
    parser.add_argument("--int8", action=argparse.BooleanOptionalAction)
    add_read_arguments(parser)
    args, for_runner = parser.parse_known_args(argv)
    options = PipelineOptions(for_runner)

    if glob.has_magic(args.output):
        raise InputError("Beam would read *, ? or [ in --output as a pattern; choose another name")
    FileSystems.set_options(options)
    # One call for each, since a call asks only the file system of its first pattern.
    (inputs,) = FileSystems.match([args.input], [1])
    (earlier,) = FileSystems.match([f"{args.output}-*-of-*.jsonl"], [1])
    if not inputs.metadata_list:
        raise InputError(f"no file matches {args.input}; check --input")
    if earlier.metadata_list:
        raise InputError(f"{earlier.metadata_list[0].path} exists; choose another --output")

    handler = AspectModelHandler(
        args.run, topics=args.topics, int8=args.int8, question=args.question
    )
    with beam.Pipeline(options=options) as pipeline:
        (
            pipeline
            | ReadReviews(args.input, read_options(args))
            | RunInference(handler)
            | beam.Map(lambda result: json_line(result.inference))
            | beam.io.WriteToText(args.output, ".jsonl", append_trailing_newlines=False)
        )


if __name__ == "__main__":
    sys.exit(main())
