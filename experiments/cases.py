"""The sentences of the case-study pictures."""

from typing import NamedTuple


class Case(NamedTuple):
    text: str
    aspect: str
    polarity: str
    """Model-labelled, as the sentences are model-written."""


_MIXED = "We sat at the counter, where the ramen was superb but the waiter kept ignoring us."
CASES = (
    Case(_MIXED, "counter", "neutral"),
    Case(_MIXED, "ramen", "positive"),
    Case(_MIXED, "waiter", "negative"),
    Case("I did not really enjoy the roasted duck.", "roasted duck", "negative"),
    Case("The dumplings that they make on Sundays are scrumptious.", "dumplings", "positive"),
)
CASE_MODELS = ("base-asc", "atn-ag", "atn-af", "iacapsnet")


def case_experiment(model: str) -> str:
    return f"tables/{model}-restaurants"
