import datetime
import io
import sys
import tracemalloc

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from absa_tf.data import ReadOptions, open_table
from absa_tf.errors import InputError
from absa_tf.records import MAX_TEXT_CHARACTERS, Aspect


def rows_of(path, **options):
    with open_table(path, ReadOptions(**options)) as table:
        return list(table)


def test_header_and_values_stay_as_typed(write):
    path = write("a.csv", 'Export\nID,Review Text,note,note\n007," Good\ntea",1.50,b\n\n008,Bad\n')
    with open_table(path) as table:
        assert table.header == ["ID", "Review Text", "note", "note_"]
        assert table.columns.text == "Review Text"
        assert [(row.line, list(row.values.values())) for row in table] == [
            (3, ["007", " Good\ntea", "1.50", "b"]),
            (6, ["008", "Bad", "", ""]),
        ]


@pytest.mark.parametrize(
    ("name", "bad", "cause"),
    [
        ("a.csv", b'2,"never closed', "not closed"),
        ("a.csv", b"2,caf\xe9", "--encoding"),
        ("a.csv", b"2,one,two", "3 cells"),
        pytest.param("a.csv", b"2," + b"x" * 2 * MAX_TEXT_CHARACTERS, "limit", id="long"),
        ("a.jsonl", b'{"text": "cut', "not valid JSON"),
        ("a.jsonl", b"[1]", "not a JSON object"),
        ("a.jsonl", b'{"text": "\\ud83d"}', "not valid text"),
        ("a.jsonl", b'{"text": ["a"]}', "one string"),
    ],
)
def test_a_bad_row_spoils_only_itself(write, name, bad, cause):
    header, good = (b"id,text\n", b'1,"fine"\n') if name == "a.csv" else (b"", b'{"text":"fine"}\n')
    first, spoiled, *rest = rows_of(write(name, header + good + bad + b"\n" + good * 2))
    assert cause in spoiled.problem
    assert spoiled.text.encode().decode() == spoiled.text
    assert [(row.text, row.problem) for row in [first, *rest]] == [("fine", None)] * 3
    assert [row.line - first.line for row in [spoiled, *rest]] == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.txt", 'Good, cheap\r\n"Nice" review\r\n\n', ["Good, cheap", '"Nice" review']),
        ("a.txt", "Good tea\nreview\n", ["Good tea", "review"]),
        ("a.csv", 'text\nGood, cheap\n"Bad, dear"\n', ["Good, cheap", "Bad, dear"]),
        ("a.tsv", 'text\tid\n"Nice" tea\t1\n"Oh no\t2\nok\t3\n', ['"Nice" tea', '"Oh no', "ok"]),
        ("a.csv", "from,to,text\nMonday,Friday,Good tea\n", ["Good tea"]),
        ("a.csv", "text,label,label\nGood tea,a,b\n", ["Good tea"]),
    ],
)
def test_loosely_written_texts(write, name, content, texts):
    rows = rows_of(write(name, content))
    assert [(row.text, row.problem) for row in rows] == [(text, None) for text in texts]


def test_an_unrelated_column_can_be_switched_off(write):
    path = write("a.csv", "text,target\nGood tea,TEA\nGood tea,teens\n")
    found, missed = rows_of(path)
    assert found.aspects == (Aspect("tea", 5, 8),) and "--aspect-column" in missed.problem
    assert [(row.aspects, row.problem) for row in rows_of(path, aspect_column="")] == [
        ((), None)
    ] * 2


@pytest.mark.parametrize("content", [b"Good tea\n", b"id;text\n1;Good tea", b'{"text":"Good tea"}'])
def test_standard_input_is_read_and_left_open(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [row.text for row in rows_of("-")] == ["Good tea"]
    assert not sys.stdin.closed


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("May")
    sheet.append(["Survey"])
    sheet.append(["id", "Review", "day", "start", "end"])
    sheet.append([7, "Oh_x000D_\ntea", datetime.date(2024, 5, 1), 4, 7])
    sheet["A3"].number_format = "000"
    book.create_sheet("June").append(["text"])
    book["June"].append(["Bad jam"])
    path = tmp_path / "a.xlsx"
    book.save(path)
    [row] = rows_of(path)
    assert (row.line, row.aspects) == (3, (Aspect("tea", 4, 7),))
    assert list(row.values.values()) == ["007", "Oh\r\ntea", "2024-05-01", 4, 7]
    assert [row.text for row in rows_of(path, sheet="June")] == ["Bad jam"]
    with pytest.raises(InputError, match="choose from Sheet, May, June"):
        rows_of(path, sheet="July")


def test_parquet(tmp_path):
    day = datetime.date(2024, 5, 1)
    columns = {"text": ["Good tea", "Hi"], "start": [5, float("nan")], "end": [8, None]}
    pyarrow.parquet.write_table(pyarrow.table(columns | {"day": [day] * 2}), tmp_path / "a.parquet")
    marked, bare = rows_of(tmp_path / "a.parquet")
    assert marked.aspects == (Aspect("tea", 5, 8),)
    assert bare.values == {"text": "Hi", "start": None, "end": None, "day": "2024-05-01"}
    assert bare.problem is None


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [("a.csv", "id,text\n", "1,%s\n"), ("a.jsonl", "", '{"text":"%s"}\n'), ("a.txt", "", "%s\n")],
)
def test_memory_does_not_grow_with_the_file(write, name, header, row):
    path = write(name, header + row % ("word " * 100) * 4000)
    tracemalloc.start()
    with open_table(path) as table:
        count = sum(1 for _ in table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 4000
    assert peak < path.stat().st_size / 4


def test_blank_lines_between_plain_texts_are_rows(tmp_path):
    (tmp_path / "a.txt").write_text("Good\n\n \nBad\n\n")
    with open_table(tmp_path / "a.txt") as table:
        rows = [(row.line, row.text, bool(row.problem)) for row in table]
    assert rows == [(1, "Good", False), (2, "", True), (3, "", True), (4, "Bad", False)]
