"""Labels that are read, but that may not teach what their author meant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from absa_tf.data.labelled.problems import FileProblems
from absa_tf.data.rows.building import InputRow
from absa_tf.data.words.terms import find_occurrences, folded_words
from absa_tf.records import CONFLICT, Example

Span = tuple[int, int]


def count_oddities(examples: Sequence[Example], notes: Counter[str]) -> None:
    for example in examples:
        polarities = defaultdict(list)
        for aspect in example.aspects:
            polarities[aspect.start, aspect.end].append(aspect.polarity)
            notes["conflict aspects, left out of polarity training"] += aspect.polarity == CONFLICT
        for given in polarities.values():
            notes["rows that repeat a span, all kept"] += len(given) - 1
            notes["repeated spans whose polarities differ"] += len(set(given)) > 1
    for kind in ("aspects", "opinions"):
        overlaps = [
            " and ".join(f"{example.text[start:end]!r:.60}" for start, end in pair)
            for example in examples
            for pair in _overlaps((one.start, one.end) for one in getattr(example, kind))
        ]
        if overlaps:
            what = f"{kind} that overlap, such as {overlaps[0]}; a model learns to find the longer"
            notes[what] += len(overlaps)


def check_repeated_terms(rows: Iterable[InputRow], problems: FileProblems) -> None:
    """A term without offsets that its text has several times: rows take the matches in order."""
    groups = defaultdict(list)
    for row in rows:
        for aspect in row.guessed:
            groups[row.text, *folded_words(aspect.term)].append((row.line, aspect))
    for (text, *_), group in groups.items():
        line, first = group[0]
        matches = find_occurrences(text, first.term)
        spans = [(aspect.start, aspect.end) for _, aspect in group]
        if spans != matches and len({aspect.polarity for _, aspect in group}) > 1:
            problems.add(
                line,
                f"the text has {first.term!r:.80} {len(matches)} times, and it is not clear "
                f"which of them its {len(group)} labels are for; give start and end offsets",
            )
        else:
            note = "terms that their text repeats, matched in order (offsets would settle it)"
            problems.notes[note] += len(group)


def _overlaps(spans: Iterable[Span]) -> Iterable[tuple[Span, Span]]:
    widest = (0, 0)
    for span in sorted({span for span in spans if span[0] is not None}):
        if span[0] < widest[1]:
            yield widest, span
        widest = max(widest, span, key=lambda each: each[1])
