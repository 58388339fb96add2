"""Show what is read from a data file, and list every problem in it."""

import argparse
import json
import sys
from collections.abc import Sequence

from absa_tf.cli import command
from absa_tf.cli.process import USER_MISTAKE
from absa_tf.cli.reading import add_read_arguments, read_options
from absa_tf.data import data_files
from absa_tf.data.labelled.inventory import Inventory, take_inventory


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="absa-tf check", description=__doc__)
    parser.add_argument(
        "file", metavar="FILE", help="a file, - for standard input, a data name or NAME:dev"
    )
    parser.add_argument(
        "--rows",
        action="store_true",
        help="print the records as read, a JSON line each; the counts go to stderr",
    )
    add_read_arguments(parser)
    args = parser.parse_args(argv)
    options = read_options(args)
    counts = [_show(take_inventory(path, options), args.rows) for path in data_files(args.file)]
    return USER_MISTAKE if any(counts) else 0


def _show(inventory: Inventory, rows: bool) -> int:
    problems = inventory.problems
    if rows:
        for record in inventory.records:
            print(json.dumps(record, ensure_ascii=False))
    report = [
        f"{problems.name}: {inventory.description}",
        *problems.columns,
        *(f"{name}: {count}" for name, count in inventory.counts.items()),
        *problems.remarks,
        f"problems: {problems.count}",
    ]
    print("\n".join(report), file=sys.stderr if rows else sys.stdout, flush=True)
    for problem in problems.messages:
        print(problem, file=sys.stderr)
    return problems.count


if __name__ == "__main__":
    sys.exit(main())
