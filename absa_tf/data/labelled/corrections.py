"""The rows that `suggest` filled in, where an emptied cell takes back what the model said."""

from collections import Counter
from dataclasses import replace

from absa_tf.data.rows.building import InputRow

SUGGESTED = "model_confidence"
"""The column that is filled only in such rows."""


def as_corrected(row: InputRow, notes: Counter[str]) -> InputRow:
    """An emptied polarity removes the finding, and emptied words remove their offsets too."""
    if not row.cell(SUGGESTED):
        return row
    columns = row.columns
    is_struck = not (row.cell(columns.polarity) or row.cell(columns.opinion_polarity))
    has_aspect, has_opinion = (
        not is_struck and row.cell(column) for column in (columns.aspect, columns.opinion)
    )
    emptied = [] if has_opinion else [columns.opinion, columns.opinion_start, columns.opinion_end]
    if not (has_aspect or has_opinion):
        notes["suggestions that were struck out"] += 1
        emptied += [columns.polarity, columns.opinion_polarity]
    row = replace(row, values=row.values | dict.fromkeys(filter(None, emptied)))
    return row if has_aspect else replace(row, aspects=(), guessed=())
