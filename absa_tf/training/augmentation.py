"""Adding a clause about another aspect, so that a model must answer for the aspect asked."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from absa_tf.data.words.clauses import conjunctions_for, mid_sentence, open_ended
from absa_tf.data.words.terms import folded_words
from absa_tf.records import SoftTargets
from absa_tf.tasks.passage import UNSCORED, Link, Passage
from absa_tf.text import MAX_PASSAGE_WORDS

_TRIES = 10


def add_clauses(
    passages: Sequence[Passage], share: float, generator: np.random.Generator, contrast: float = 1
) -> list[Passage]:
    """Put a short passage of another polarity before or after about `share` of the passages.

    The clause is not scored, and every polarity is as likely to get one. Otherwise a model learns
    that a sentence with no contrast has the commonest polarity. Beyond the share `contrast`, a
    clause has any polarity, so that it says nothing of the passage's.
    """
    conjunctions = conjunctions_for(passage.text for passage in passages)
    pools = _short_passages_by_label(passages)

    def with_clause(passage: Passage) -> Passage:
        words = folded_words(passage.text)
        terms = [set(words[mark.first : mark.stop]) for mark in passage.scored]
        must_differ = contrast == 1 or generator.random() < contrast
        others = sorted(
            pools.keys() - {one.label for one in passage.scored if must_differ} or pools
        )
        pool = pools[others[generator.integers(len(others))]]
        for index in generator.integers(len(pool), size=_TRIES):
            unscored = tuple(mark._replace(label=UNSCORED) for mark in pool[index].aspects)
            clause = pool[index]._replace(aspects=unscored)
            if any(map(set(folded_words(clause.text)).issuperset, terms)):
                continue
            left, right = (passage, clause) if generator.random() < 0.5 else (clause, passage)
            if joined := _join(left, conjunctions[generator.integers(len(conjunctions))], right):
                return joined
        return passage

    return [
        with_clause(one) if one.scored and generator.random() < share else one for one in passages
    ]


def _short_passages_by_label(passages: Sequence[Passage]) -> dict[int, list[Passage]]:
    by_label: dict[int, list[Passage]] = defaultdict(list)
    for passage in sorted(passages, key=lambda one: one.words):
        for label in {mark.label for mark in passage.scored}:
            by_label[label].append(passage)
    return {label: found[: (len(found) + 1) // 2] for label, found in by_label.items()}


def _join(left: Passage, conjunction: str, right: Passage) -> Passage | None:
    text = open_ended(left.text)
    # Punctuation marks count as words, so subtract those that `open_ended` removed.
    words = left.words - len(left.text[len(text) :].replace(" ", ""))
    shift = words + len(conjunction.split())
    if (
        # Both need the same kinds of labels. If only one marked opinions, the joined passage would
        # teach that the other's words hold none.
        (left.opinions is None, left.question, left.soft.keys())
        != (right.opinions is None, right.question, right.soft.keys())
        or any(mark.stop > words for mark in left.aspects)
        or any(opinion.stop > words for opinion in left.opinions or ())
        or shift + right.words > MAX_PASSAGE_WORDS
        or not right.text[0].isalnum()
    ):
        return None
    moved = (one._replace(first=one.first + shift, stop=one.stop + shift) for one in right.aspects)
    opinions = (*(left.opinions or ()), *(_moved(one, shift) for one in right.opinions or ()))
    return Passage(
        f"{text}{conjunction} {mid_sentence(right.text)}",
        shift + right.words,
        (*left.aspects, *moved),
        None if left.opinions is None else opinions,
        lists_aspects=left.lists_aspects and right.lists_aspects,
        question=left.question,
        soft={
            name: _joined(one, words, right.soft[name], shift) for name, one in left.soft.items()
        },
    )


def _moved(link: Link, shift: int) -> Link:
    aspect = (link.aspect[0] + shift, link.aspect[1] + shift) if link.aspect[1] else link.aspect
    return link._replace(first=link.first + shift, stop=link.stop + shift, aspect=aspect)


def _joined(left: SoftTargets, words: int, right: SoftTargets, shift: int) -> SoftTargets:
    kept = left.spans.max(1) <= words
    is_present = np.repeat(right.spans[:, 1::2] > 0, 2, axis=1)
    spans = np.concatenate([left.spans[kept], right.spans + shift * is_present])
    return SoftTargets(spans, np.concatenate([left.scores[kept], right.scores]))
