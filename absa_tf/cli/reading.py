"""The options, shared by every command, that say how to read a data file."""

import argparse
from dataclasses import fields

from absa_tf.data.rows.columns import flag
from absa_tf.data.rows.options import FORMATS, QUOTINGS, ReadOptions
from absa_tf.errors import InputError

_COLUMNS = {
    "aspect": 'the aspect term; "" to ignore such a column',
    "start": "the aspect's first character, counted from 0",
    "end": "the aspect's end, exclusive",
    "polarity": "the aspect's polarity",
    "label": "a whole text's label",
    "rating": "the review's rating",
    "opinion": 'the words that pass judgement; "" to ignore such a column',
    "opinion_start": "the opinion's first character",
    "opinion_end": "the opinion's end, exclusive",
    "opinion_polarity": "the opinion's polarity, if it is not the aspect's",
    "topic": "the topic of the aspect or opinion",
    "question": "the question that the text answers",
    "request": "whether the opinion is a request: true or false",
}


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument("--encoding", help="such as cp1252 or utf-16 (default: utf-8)")
    group.add_argument("--format", choices=FORMATS, help="default: by extension and content")
    group.add_argument("--delimiter", help="one character, or tab (default: as in the header)")
    group.add_argument(
        "--quoting", choices=QUOTINGS, help="whether double quotes enclose cells, or are text"
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of an xlsx workbook")
    group.add_argument(
        flag("text"),
        metavar="NAME",
        action="append",
        help="a column with text; repeatable (default: every column of the reviewers' prose)",
    )
    for role, holds in _COLUMNS.items():
        group.add_argument(flag(role), metavar="NAME", help=f"the column with {holds}")
    group.add_argument(
        "--label-map",
        metavar="OLD=NEW,...",
        action="append",
        help="what labels mean, such as 0=negative,1=neutral,2=positive",
    )


def read_options(args: argparse.Namespace) -> ReadOptions:
    given = {field.name: getattr(args, field.name) for field in fields(ReadOptions)}
    if given["delimiter"] in ("tab", r"\t"):
        given["delimiter"] = "\t"
    given["label_map"] = dict(
        _label_pair(pair) for pairs in args.label_map or [] for pair in pairs.split(",")
    )
    return ReadOptions(**given)


def _label_pair(pair: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in pair.partition("="))
    if not old or not new:
        raise InputError(f"--label-map takes pairs such as 0=negative,1=positive, not {pair!r}")
    return old, new
