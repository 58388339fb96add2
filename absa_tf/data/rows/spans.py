"""From a term or offsets, as typed, to a span of the text."""

import re
from contextlib import suppress

from absa_tf.data.rows.formulas import unguard_formula
from absa_tf.data.words.terms import find_occurrences, find_term, folded_words, has_words
from absa_tf.errors import InputError

Span = tuple[int, int]


def locate(text: str, term: str, start: str, end: str, role: str = "aspect", near: int = 0) -> Span:
    """The span at the offsets, or without them the term's match that is closest to `near`."""
    term = unguard_formula(term)
    if start or end:
        return _checked_span(text, term, start, end, "" if role == "aspect" else f"{role} ")
    if found := find_occurrences(text, term):
        return min(found, key=lambda span: abs(span[0] - near))
    raise InputError(
        f"the {role} {term!r:.80} is not in the text as whole words; "
        f'correct it, give its start and end, or pass --{role}-column "" to ignore the column'
    )


def locate_by_ordinal(text: str, term: str, ordinal: str) -> Span:
    """SetFit counts a term's matches from 0, as typed and also inside other words."""
    index, words = whole_number(ordinal), find_occurrences(text, term)
    if not words:
        return locate(text, term, "", "")  # This raises the error for an absent term.
    as_typed = [
        (at.start(), at.start() + len(term)) for at in re.finditer(f"(?={re.escape(term)})", text)
    ]
    for spans in (as_typed, words):
        if index is not None and 0 <= index < len(spans) and spans[index] in words:
            return spans[index]
    raise InputError(
        f"the ordinal {ordinal!r:.40} is none of the {len(words)} matches of {term!r:.80}; "
        "count them from 0"
    )


def whole_number(cell: str) -> int | None:
    # Spreadsheets and data frames write 6 as 6.0 in a column that has gaps.
    with suppress(ValueError):
        number = float(cell.replace(",", "."))
        if number.is_integer():
            return int(number)
    return None


def _checked_span(text: str, term: str, start_cell: str, end_cell: str, whose: str) -> Span:
    if term and not end_cell:
        start = _offset(f"{whose}start", start_cell)
        end = start + len(term)
    else:
        end = _offset(f"{whose}end", end_cell)
        start = end - len(term) if term and not start_cell else _offset(f"{whose}start", start_cell)
    # In `predict`'s tables, offsets do not count the apostrophe that guards a text.
    if unguard_formula(text) != text and text[start + 1 : end + 1] == term != text[start:end]:
        start, end = start + 1, end + 1
    marked = text[start:end]
    if marked.replace("\n", "\\n") == term:  # How Label Studio writes a span's line break.
        term = marked
    if not 0 <= start < end <= len(text):
        cause = f"are no span of a text of {len(text)} characters"
    elif not has_words(marked):
        cause = "mark only blank space"
    elif term and marked != term and folded_words(marked) != folded_words(term):
        cause = f"mark {marked!r:.80}, not {term!r:.80}"
    else:
        return start, end
    found = find_term(text, term)
    hint = f"; the term is at {found[0]}-{found[1]}" if found else ""
    raise InputError(
        f"the {whose}offsets {start}-{end} {cause} (count from 0, end exclusive){hint}"
    )


def _offset(role: str, cell: str) -> int:
    number = whole_number(cell)
    if number is None:
        raise InputError(
            f"the {role} offset {cell!r:.40} is not a whole number; correct it, "
            f'or pass --{role.replace(" ", "-")}-column "" if that column holds no offsets'
        )
    return number
