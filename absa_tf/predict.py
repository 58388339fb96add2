"""`absa-tf predict`: find aspects and their sentiment, in one text or in a whole file."""

import argparse
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import absa_tf
from absa_tf.bulk.job import OUTPUT_EXTENSIONS, Job
from absa_tf.bulk.stream import Task, tasks_from_table
from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.reading import add_read_arguments, read_options
from absa_tf.data.tables import open_table
from absa_tf.data.topics import Topics, read_topics
from absa_tf.reporting.terminal import describe
from absa_tf.runs.run_folder import check_run, digest
from absa_tf.runs.writing import check_output

USAGE = """%(prog)s (RUN | --server HOST:PORT --name NAME)
         (FILE | --text TEXT [--aspect TERM ...]) [--out FILE] [options]"""

logger = logging.getLogger("absa_tf.predict")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="absa-tf predict", usage=USAGE, description="Find aspects and their sentiment."
    )
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="RUN FILE", help="FILE may be - for standard input")
    add("--text", action="append", help="a text to analyse instead of a file; repeatable")
    add("--aspect", action="extend", nargs="+", metavar="TERM", help="what to ask of each --text")
    add("--out", type=Path, metavar="FILE", help=".jsonl, or a table: .csv .tsv .xlsx .parquet")
    add("--explain", action="store_true", help="add each word's weight to each aspect")
    add("--topics", help="names with commas between them, or a YAML file of example phrases")
    add("--bfloat16", action="store_true", help="faster on a CPU that has it; encoder presets only")
    add("--restart", action="store_true", help="do not resume an interrupted job")
    add = parser.add_argument_group("using a server").add_argument
    add("--server", metavar="HOST:PORT", help="the gRPC address of TF Serving or `absa-tf serve`")
    add("--name", help="the model's name on the server")
    add("--in-flight", type=int, default=4, metavar="N", help="requests at a time (default: 4)")
    add("--tls", action="store_true", help="connect with TLS")
    add_read_arguments(parser)
    return parser


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    if bool(args.server) != bool(args.name):
        parser.error("--server and --name go together")
    if not (args.server or args.paths):
        parser.error(
            "give a run folder or a ready-made model, such as reviews-small, or --server and --name"
        )
    args.run = None if args.server else args.paths.pop(0)
    if args.server and args.bfloat16:
        parser.error("a server's precision is set by `absa-tf export --bfloat16`")
    if args.server and args.topics is not None:
        parser.error("a server's topics are set by `absa-tf export --topics`")
    if not (args.paths or args.text or sys.stdin.isatty()):
        args.paths = [Path("-")]
    if len(args.paths) + bool(args.text) != 1:
        parser.error("give one model (RUN or --server) and one input (FILE or --text)")
    args.file = None if args.text else args.paths[0]
    if args.aspect and args.file:
        parser.error("--aspect goes with --text; a file names its aspects in an aspect column")
    if args.in_flight < 1:
        parser.error("--in-flight must be at least 1")
    return args


def _job(args: argparse.Namespace, topics: Topics | None, stack: ExitStack) -> Job:
    start_tensorflow()
    settings = {"explain": args.explain, "shows_progress": not args.text}
    if args.run:
        asked = (args.out and digest(args.run), read_options(args), args.bfloat16)
        identity = repr((*asked, topics) if topics else asked)
        model = absa_tf.load(args.run, bfloat16=args.bfloat16, topics=topics)
        return Job(model, identity, **settings)
    from absa_tf.serving import Client

    client = stack.enter_context(Client(args.server, args.name, tls=args.tls))
    identity = repr((args.server, args.name, read_options(args)))
    return Job(client, identity, in_flight=args.in_flight, **settings)


def _show(job: Job, texts: list[str], terms: list[str] | None) -> None:
    colour = not os.environ.get("NO_COLOR")
    for prediction in job.analyzer.predict(texts, [terms] * len(texts), explain=job.explain):
        print(describe(prediction, job.analyzer.labels, colour=colour))


@command
def main(argv: Sequence[str] | None = None) -> None:
    args = _parse(argv)
    if args.run:
        check_run(args.run)
    if args.out:
        check_output(args.out, OUTPUT_EXTENSIONS, args.file, args.topics)
    topics = None if args.topics is None else read_topics(args.topics)
    with ExitStack() as stack:
        table = args.file and stack.enter_context(open_table(args.file, read_options(args)))
        job = _job(args, topics, stack)
        tasks: Iterable[Task]
        if table:
            tasks = tasks_from_table(table, job.analyzer)
        elif args.out or not sys.stdout.isatty():
            tasks = [Task({"text": text}, args.aspect or ()) for text in args.text]
        else:
            _show(job, args.text, args.aspect)
            return
        if args.out:
            counts = job.to_file(tasks, args.out, restart=args.restart)
        else:
            counts = job.to_stream(tasks, sys.stdout.buffer)
    if table:
        for note, count in (+table.notes).items():
            logger.info(f"{note}: {count:,}")
    if table or args.out:
        logger.info(counts)


if __name__ == "__main__":
    sys.exit(main())
