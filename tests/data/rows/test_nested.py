"""Prose inside the objects and lists of an export."""

import json

import pyarrow
import pyarrow.parquet
import pytest

from absa_tf.data import ReadOptions, open_table
from absa_tf.errors import InputError

ASKED, SAID = "My parcel never arrived at all", "The agent was quick and kind"
COMMENT = "satisfaction_rating.comment"
TICKET = {
    "description": ASKED,
    "via": {"channel": "email"},
    "satisfaction_rating": {"score": "good", "comment": SAID},
}


def read(path, **options):
    with open_table(path, ReadOptions(**options)) as table:
        rows = list(table)
    return table, rows, [(row.columns.text, row.problem or row.text) for row in rows]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_nested_prose_is_read(write, tmp_path):
    tickets = [TICKET, TICKET | {"description": "It broke in a day", "satisfaction_rating": None}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(tickets), tmp_path / "a.parquet")
    paths = write("a.json", json.dumps({"tickets": tickets})), write("a.jsonl", as_lines(tickets))
    for path in (*paths, tmp_path / "a.parquet"):
        table, rows, cells = read(path)
        assert cells[:2] == [("description", ASKED), (COMMENT, SAID)]
        assert len(cells) == 3
        assert table.questions[COMMENT] is None
        assert list(rows[0].values) == table.header
        assert rows[0].values["via"] == {"channel": "email"}
        assert rows[0].values["satisfaction_rating.score"] == "good"


def test_a_dotted_name_chooses_the_text_and_its_list(write):
    path = write("a.json", json.dumps({"tickets": [TICKET], "users": [{"name": "Ann"}]}))
    assert read(path, text_column=COMMENT)[2] == [(COMMENT, SAID)]
    with pytest.raises(InputError, match="coment"):
        read(write("b.jsonl", as_lines([TICKET] * 2)), text_column="satisfaction_rating.coment")


def test_an_object_with_a_texts_name_gives_way_to_its_field(write):
    review = {"text": {"text": SAID, "languageCode": "en"}}
    assert read(write("a.jsonl", as_lines([review] * 2)))[2] == [("text.text", SAID)] * 2


@pytest.mark.parametrize("name", ["reply.comment", "user.description", "quoted_status.text"])
def test_other_peoples_prose_is_only_named(write, name):
    key, field = name.split(".")
    review = {"text": SAID, key: {field: ASKED}}
    table, rows, cells = read(write("a.jsonl", as_lines([review])))
    assert (cells, table.unread, rows[0].values) == ([("text", SAID)], [name], review)


def test_prose_in_a_list_is_named_and_can_be_chosen(write):
    ticket = {"description": ASKED, "comments": [{"body": ASKED}, {"body": SAID}]}
    path = write("a.json", json.dumps([ticket]))
    note = "cells of 'comments[].body' not read as text (see --text-column)"
    assert +read(path)[0].notes == {note: 1}
    for name in ("comments[].body", "comments.body"):
        assert read(path, text_column=name)[2] == [("comments[].body", f"{ASKED}\n\n{SAID}")]


def test_a_field_that_starts_far_down_is_named_and_can_be_chosen(write):
    early = [
        {"text": f"Parcel {at} was late", "satisfaction_rating": {"score": "unoffered"}}
        for at in range(250)
    ]
    path = write(
        "a.jsonl", as_lines([*early, early[0] | {"satisfaction_rating": {"comment": SAID}}])
    )
    note = f"cells of {COMMENT!r} not read as text (see --text-column)"
    assert +read(path)[0].notes == {note: 1}
    assert read(path, text_column=COMMENT)[2][-1] == (COMMENT, SAID)
