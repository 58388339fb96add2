"""Answer gRPC and REST requests from an export."""

import argparse
import logging
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command, start_tensorflow
from absa_tf.cli.predicting import add_int8_argument
from absa_tf.serving.engines import ENGINES, LOOPBACK, Deployment, choose_engine, command_line

logger = logging.getLogger("absa_tf.serve")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="absa-tf serve", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="MODELS/NAME", help="what `export` wrote to")
    parser.add_argument("--name", help="the name clients ask for (default: the folder's)")
    parser.add_argument("--port", type=int, default=8500, help="for gRPC (default: %(default)s)")
    parser.add_argument("--rest-port", type=int, default=8501, help="(default: %(default)s)")
    parser.add_argument(
        "--host", default=LOOPBACK, help="the address to listen on (default: %(default)s)"
    )
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        default="auto",
        help="native is tensorflow_model_server, docker is its official image, and auto (the "
        "default) is embedded, or native if that is on PATH and --host is 0.0.0.0",
    )
    add_int8_argument(parser.add_argument)
    return parser


def _announce(bound: Deployment) -> None:
    print(f"gRPC {bound.address(bound.port)}")
    print(f"REST http://{bound.address(bound.rest_port)}/v1/models/{bound.name}", flush=True)


@command
def main(argv: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(argv)
    # Not resolve(): a model reached through a link keeps the link's name.
    name = options.name or Path(os.path.normpath(options.folder.absolute())).name
    ports = options.port, options.rest_port
    deployment = Deployment(options.folder, name, options.host, *ports, options.int8)
    deployment.check()
    engine = choose_engine(options.engine, options.host)
    if engine == "embedded":
        logger.info("engine: embedded")
        start_tensorflow()
        from absa_tf.serving.embedded.server import serve

        serve(deployment, _announce)
        return
    if engine == "native":
        logger.warning("tensorflow_model_server listens on every interface of this machine")
    words = command_line(engine, deployment)
    logger.info("engine: %s\n%s", engine, shlex.join(words))
    os.execvp(words[0], words)  # Signals and the exit code are then the server's own.


if __name__ == "__main__":
    sys.exit(main())
