"""Write a run as a SavedModel for TF Serving, in the next version folder."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from absa_tf.cli import command, start_tensorflow
from absa_tf.data.topics import read_topics
from absa_tf.runs.run_folder import check_run
from absa_tf.serving.versions import check_model_folder

logger = logging.getLogger("absa_tf.export")


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="absa-tf export", description=__doc__)
    parser.add_argument("run", type=Path, metavar="RUN", help="a ready-made model, or a run folder")
    parser.add_argument(
        "--to", type=Path, required=True, metavar="MODELS/NAME", help="the folder of all versions"
    )
    parser.add_argument(
        "--bfloat16", action="store_true", help="faster on a CPU that has it; encoder presets only"
    )
    parser.add_argument("--topics", help="names or a YAML file, to be stored in the SavedModel")
    options = parser.parse_args(argv)
    check_run(options.run)
    check_model_folder(options.to)
    topics = None if options.topics is None else read_topics(options.topics)
    start_tensorflow()
    from absa_tf.serving.exporting import ExportError, export_run

    try:
        print(export_run(options.run, options.to, bfloat16=options.bfloat16, topics=topics))
    except ExportError as error:
        logger.error("error: %s; nothing was written", error)
        return 1
    logger.info("checked against the run; serve it with: absa-tf serve %s", options.to)
    return 0


if __name__ == "__main__":
    sys.exit(main())
