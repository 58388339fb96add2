"""pandas data frames in and out. Nothing imports pandas until it is given a frame."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from absa_tf.data.rows.columns import find_columns
from absa_tf.data.rows.options import ReadOptions
from absa_tf.data.rows.text_columns import default_question
from absa_tf.errors import InputError
from absa_tf.inference.layout import free_name, reserved_names, table_rows
from absa_tf.records import Analyzer

if TYPE_CHECKING:
    from pandas import DataFrame

_OFFSETS = ("start", "end", "opinion_start", "opinion_end")


def is_frame(value: object) -> bool:
    return hasattr(value, "iloc") and hasattr(value, "columns")


def text_column(frame: "DataFrame", name: Hashable | None) -> Hashable:
    """`name`, or else the one column with a usual name for a text."""
    if name is not None:
        return _checked(frame, name)
    names = {str(column): column for column in frame.columns}
    try:
        options = ReadOptions(aspect_column="", start_column="", end_column="")
        return names[find_columns(list(names), options).text]
    except InputError:
        raise InputError(f"say which column has the text: text= one of {list(names)}") from None


def _checked(frame: "DataFrame", name: Hashable) -> Hashable:
    if list(frame.columns).count(name) != 1:
        raise InputError(f"the frame needs one column {name!r}; it has {list(frame.columns)}")
    return name


def _cells(frame: "DataFrame", name: Hashable) -> list[Any]:
    """A column as Python values, with None for every kind of empty cell."""
    column = frame[_checked(frame, name)]
    return [
        None if is_empty else cell for cell, is_empty in zip(column, column.isna(), strict=True)
    ]


def answer_frame(
    model: Analyzer,
    frame: "DataFrame",
    text: Hashable | None,
    aspect: Hashable | None,
    explain: bool,
    question: str | None = None,
) -> "DataFrame":
    if not is_frame(frame):
        raise InputError("predict_frame takes a pandas DataFrame; for a list of texts use predict")
    import pandas

    text = text_column(frame, text)
    cells = _cells(frame, text)
    texts = ["" if cell is None else str(cell) for cell in cells]
    asked = None
    if aspect is not None:
        asked = [None if cell == "" else cell for cell in _cells(frame, aspect)]
    if question is None and model.reads_questions:
        question = default_question(str(text))
    context: dict[str, Any] = {"questions": question} if question else {}
    records = [one.to_dict() for one in model.predict(texts, asked, explain=explain, **context)]
    header, *rows = table_rows(
        lambda: records, model.labels, opinions=model.finds_opinions, topics=model.has_topics
    )
    answers = pandas.DataFrame(rows, columns=header).drop(columns="text")
    answers = answers.astype({name: "Int64" for name in _OFFSETS if name in header})
    if "request" in header:
        answers = answers.astype({"request": "boolean"})

    ours = reserved_names(answers.columns)
    theirs = frame.iloc[answers["row"].astype(int) - 1].rename(
        columns=lambda name: free_name(name, ours, frame.columns) if isinstance(name, str) else name
    )
    parts = [answers.iloc[:, :1], theirs.reset_index(drop=True), answers.iloc[:, 1:]]
    return pandas.concat(parts, axis="columns").set_axis(theirs.index)
