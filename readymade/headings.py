"""Questions as exports head their columns, since a heading is a text's question by default."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from absa_tf.records import Example

_NEUTRAL = (
    *("review", "review body", "review title", "title", "summary", "headline", "message"),
    *("comments", "feedback", "description", "response", "verbatim", "notes", "tweet", "details"),
    *("Please tell us more", "Your experience", "Anything else?", "Reason for your score"),
)
_OWNERS = ("review", "customer", "employee", "employer", "guest", "user", "survey", "Q3", "Q12.")
_NEUTRAL_SHARE, _RESTYLED_SHARE = 0.08, 0.3


def with_headings(examples: Sequence[Example]) -> list[Example]:
    """Some questions are restyled as "review_cons", and some texts get a neutral one."""
    draw = random.Random(0)

    def heading(question: str) -> str:
        if not question and draw.random() < _NEUTRAL_SHARE:
            question = draw.choice(_NEUTRAL)
        if not question or draw.random() > _RESTYLED_SHARE:
            return question
        words = re.findall(r"[\w']+", question)
        words = [draw.choice(_OWNERS), *words] if draw.random() < 0.6 else words
        return draw.choice([str.lower, str.lower, str.title, str.upper])("_".join(words))

    return [replace(one, question=heading(one.question)) for one in examples]
