"""The line formats that mark opinions: triplets, and quads by words or by token numbers."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from absa_tf.data.formats.research import marked_row
from absa_tf.data.rows.building import ParsedRow
from absa_tf.data.rows.spans import Span, locate
from absa_tf.data.words.terms import find_term
from absa_tf.errors import InputError

_MALFORMED = (ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError)
INDEXED_QUAD = re.compile(r"(-?\d+),(-?\d+) (\S+) ([012]) (-?\d+),(-?\d+)")
_NUMBERED_POLARITIES = ("negative", "neutral", "positive")


class _Judgement(NamedTuple):
    aspect: Span | None
    opinion: Span | None
    polarity: str
    topic: str | None = None


def is_named(words: object) -> bool:
    """These data sets write NULL where the text has no words for an aspect or an opinion."""
    return words not in (None, "", "NULL", "null")


def read_tuples(head: Sequence[str], rest: Iterable[str]) -> Iterator[ParsedRow]:
    """`text####[triplets or quads]`, and in DMASTE `####Domain` after it."""
    expected = (
        "expected a sentence, ####, then triplets such as [([1], [3], 'POS')] "
        "or quads such as [['soup', 'food quality', 'negative', 'bland']]"
    )
    has_categories = _has_category_triplets(head)
    parse = partial(_parse_tuples, has_categories=has_categories)
    return _parsed_rows(chain(head, rest), parse, expected, marks_opinions=not has_categories)


def read_indexed_quads(lines: Iterable[str]) -> Iterator[ParsedRow]:
    """A text, then a tab before each `start,end CATEGORY polarity start,end`."""
    expected = "expected a sentence, then a tab before each quad such as 1,2 FOOD#QUALITY 0 3,4"
    return _parsed_rows(lines, _parse_indexed, expected)


def _parsed_rows(
    lines: Iterable[str],
    parse: Callable[[str], tuple[str, list[_Judgement]]],
    expected: str,
    marks_opinions: bool = True,
) -> Iterator[ParsedRow]:
    flags = {"marks_opinions": marks_opinions, "marks_unjudged": False}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            text, judgements = parse(line.strip())
        except InputError as error:
            yield ParsedRow(number, {"text": line.strip()}, str(error))
        except _MALFORMED:
            yield ParsedRow(number, {"text": line.strip()}, expected)
        else:
            yield from _judged_rows(number, text, judgements, flags)


def _judged_rows(
    line: int, text: str, judgements: Sequence[_Judgement], flags: dict[str, Any]
) -> Iterator[ParsedRow]:
    """A row for each judgement of an aspect. Those of no aspect go with the first."""
    named = [one for one in judgements if one.aspect]
    unnamed = [_listed(one) for one in judgements if not one.aspect]
    for one in named:
        parsed = marked_row(line, text, *one.aspect or (0, 0), one.polarity)
        yield parsed._replace(labels=flags | {"opinions": [_listed(one), *unnamed]})
        unnamed = []
    if not named:
        yield ParsedRow(line, {"text": text}, labels=flags | {"opinions": unnamed})


def _listed(judgement: _Judgement) -> dict[str, Any]:
    start, end = judgement.opinion or (None, None)
    return judgement._asdict() | {"start": start, "end": end, "aspect": judgement.aspect and 0}


def _split(line: str) -> tuple[str, list[Any]]:
    labelled = line if line.endswith("]") else line.rpartition("####")[0]
    text, _, listed = labelled.rpartition("####")
    return text, ast.literal_eval(listed.strip())


def _has_category_triplets(head: Sequence[str]) -> bool:
    """Whether a triplet of words has a category in the middle, as in M-ABSA, or an opinion."""
    are_in_text = []
    for line in head:
        with suppress(*_MALFORMED):
            text, items = _split(line.strip())
            middles = [one[1] for one in items if len(one) == 3 and isinstance(one[1], str)]
            are_in_text += [bool(find_term(text, words)) for words in filter(is_named, middles)]
    return sum(are_in_text) < 0.8 * len(are_in_text)


def _parse_tuples(line: str, has_categories: bool) -> tuple[str, list[_Judgement]]:
    text, items = _split(line)
    tokens = _tokens(text)

    def judgement(item: Sequence[Any]) -> _Judgement:
        if len(item) != 3:
            return _quad(text, *item)
        aspect, middle, polarity = item
        if not isinstance(middle, str):
            return _triplet(tokens, aspect, middle, polarity)
        if has_categories:
            return _quad(text, aspect, middle, polarity, "")
        return _quad(text, aspect, None, polarity, middle)

    return text, list(map(judgement, items))


def _triplet(tokens: Sequence[Span], aspect: Any, opinion: Any, polarity: str) -> _Judgement:
    target, words = (_token_span(tokens, min(at), max(at)) for at in (aspect, opinion))
    return _Judgement(target, words, polarity)


def _quad(text: str, aspect: str, topic: str | None, polarity: str, opinion: str) -> _Judgement:
    near, _ = find_term(text, opinion) or (0, 0)
    target = locate(text, aspect, "", "", near=near) if is_named(aspect) else None
    near = target[0] if target else 0
    words = locate(text, opinion, "", "", "opinion", near) if is_named(opinion) else None
    return _Judgement(target, words, polarity, topic)


def _parse_indexed(line: str) -> tuple[str, list[_Judgement]]:
    text, *quads = line.split("\t")
    tokens = _tokens(text)
    judgements = []
    for quad in quads:
        if not (parts := INDEXED_QUAD.fullmatch(quad.strip())):
            raise ValueError(quad)
        target, words = (
            _token_span(tokens, int(parts[at]), max(-1, int(parts[at + 1]) - 1)) for at in (1, 5)
        )
        judgements.append(_Judgement(target, words, _NUMBERED_POLARITIES[int(parts[4])], parts[3]))
    return text, judgements


def _tokens(text: str) -> list[Span]:
    return [token.span() for token in re.finditer(r"\S+", text)]


def _token_span(tokens: Sequence[Span], first: int, last: int) -> Span | None:
    if first == last == -1:
        return None
    for index in (first, last):
        if not 0 <= index < len(tokens):
            raise InputError(
                f"there is no token {index} among the sentence's {len(tokens)} (count from 0)"
            )
    if last < first:
        raise InputError(f"the tokens {first},{last + 1} are no span; the end is exclusive")
    return tokens[first][0], tokens[last][1]
