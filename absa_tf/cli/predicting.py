"""The options that `predict` and `analyze` share, and the job that they describe."""

import argparse
import logging
from collections.abc import Callable
from contextlib import ExitStack

import absa_tf
from absa_tf.bulk.job import Job
from absa_tf.cli.process import start_tensorflow
from absa_tf.cli.reading import add_read_arguments
from absa_tf.data.input_file import InputFile
from absa_tf.data.topics import Topics
from absa_tf.runs.run_folder import digest

logger = logging.getLogger(__name__)

_INT8_HELP = "8-bit weights, the default for a pretrained encoder on a CPU; or exact float32"


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--explain", action="store_true", help="add each word's weight to each aspect")
    add_topic_and_question_arguments(parser)
    add_precision_arguments(parser)
    add("--restart", action="store_true", help="do not resume an interrupted job")
    add = parser.add_argument_group("using a server").add_argument
    add("--server", metavar="HOST:PORT", help="the gRPC address of TF Serving or `absa-tf serve`")
    add("--name", help="the model's name on the server")
    add("--in-flight", type=int, default=4, metavar="N", help="requests at a time (default: 4)")
    add("--tls", action="store_true", help="connect with TLS")
    add_read_arguments(parser)


def add_topic_and_question_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--topics", help="names with commas between them, or a YAML file of example phrases")
    add(
        "--question",
        action="append",
        default=[],
        metavar="COLUMN=TEXT",
        help="what a text column asked; repeatable (default: its heading)",
    )


def add_int8_argument(add: Callable[..., object], meaning: str = _INT8_HELP) -> None:
    add("--int8", action=argparse.BooleanOptionalAction, help=meaning)


def add_precision_arguments(parser: argparse.ArgumentParser, int8_help: str = _INT8_HELP) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add_int8_argument(add, int8_help)
    add("--bfloat16", action="store_true", help="faster on a CPU that has it; encoder presets only")


def check_job_arguments(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if bool(args.server) != bool(args.name):
        parser.error("--server and --name go together")
    if args.server and args.bfloat16:
        parser.error("a server's precision is set by `absa-tf export --bfloat16`")
    if args.server and args.int8 is not None:
        parser.error("a server's precision is set by `absa-tf serve --int8` or `--no-int8`")
    if args.in_flight < 1:
        parser.error("--in-flight must be at least 1")


def open_job(
    args: argparse.Namespace, topics: Topics | None, stack: ExitStack, shows_progress: bool = True
) -> Job:
    """The job of `args.run`, or else of `args.server`."""
    settings = {"explain": args.explain, "shows_progress": shows_progress}
    if args.run:
        start_tensorflow()
        model = absa_tf.load(args.run, bfloat16=args.bfloat16, topics=topics, int8=args.int8)
        identity = repr((args.out and digest(args.run), topics, model.precision))
        return Job(model, identity, **settings)
    from absa_tf.serving import Client

    client = stack.enter_context(Client(args.server, args.name, tls=args.tls))
    client = client.with_topics(topics) if topics else client
    identity = repr((args.server, args.name, topics))
    return Job(client, identity, in_flight=args.in_flight, is_served=True, **settings)


def log_notes(table: InputFile) -> None:
    for note, count in (+table.notes).items():
        logger.info(f"{note}: {count:,}")
