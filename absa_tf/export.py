"""Write a run as a SavedModel for TF Serving, in the next version folder."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command, start_tensorflow
from absa_tf.errors import InputError
from absa_tf.serving.versions import check_model_folder

logger = logging.getLogger("absa_tf.export")


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="absa-tf export", description=__doc__)
    parser.add_argument("run", type=Path, metavar="RUN", help="a folder written by `train`")
    parser.add_argument(
        "--to", type=Path, required=True, metavar="MODELS/NAME", help="the folder of all versions"
    )
    options = parser.parse_args(argv)
    if not options.run.is_dir():
        raise InputError(f"{options.run} is not a run folder; make one with `absa-tf train`")
    check_model_folder(options.to)
    start_tensorflow()
    from absa_tf.serving.exporting import ExportError, export_run

    try:
        print(export_run(options.run, options.to))
    except ExportError as error:
        logger.error("error: %s; nothing was written", error)
        return 1
    logger.info("checked against the run; serve it with: absa-tf serve %s", options.to)
    return 0


if __name__ == "__main__":
    sys.exit(main())
