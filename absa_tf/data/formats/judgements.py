"""Lists of judgements in JSON, each with its aspect, opinion and category: DimABSA and ACOS."""

from typing import Any

from absa_tf.data.formats.tuples import is_named
from absa_tf.data.rows.columns import column_key

_FIELDS = {
    "term": ("aspect", "term", "aspectterm", "target"),
    "opinion": ("opinion", "opinionterm"),
    "topic": ("category", "aspectcategory", "topic"),
    "polarity": ("polarity", "sentiment", "sentimentpolarity", "label"),
    "start": ("start", "from"),
    "end": ("end", "to"),
    "valence": ("va",),
}
_TELLING_KEYS = {*_FIELDS["opinion"], "category", "aspectcategory", "va"}
# DimABSA scores valence from 1 to 9.
_NEUTRAL_VALENCE = (4.5, 5.5)


def judgement_labels(items: list[Any], is_always_judgements: bool) -> dict[str, Any] | None:
    """The items in the shape of `predict`'s output, or None if they are no judgements."""
    if not all(isinstance(item, dict) for item in items):
        return None
    keyed = [{column_key(key): value for key, value in item.items()} for item in items]
    if not all(item.keys() & {*_FIELDS["term"], *_FIELDS["polarity"]} for item in keyed):
        return None
    if not (is_always_judgements or any(item.keys() & _TELLING_KEYS for item in keyed)):
        return None
    aspects: list[dict[str, Any]] = []
    opinions = []
    for item in keyed:
        given = {
            field: next((item[name] for name in names if is_named(item.get(name))), None)
            for field, names in _FIELDS.items()
        }
        polarity = given["polarity"] or _by_valence(given["valence"])
        if given["term"]:
            aspects.append(given | {"polarity": polarity, "topic": None})
        if given["opinion"] or given["topic"]:
            about = len(aspects) - 1 if given["term"] else None
            verdict = {"polarity": polarity, "topic": given["topic"]}
            opinions.append({"text": given["opinion"], "aspect": about, **verdict})
    has_words = any(item.keys() & set(_FIELDS["opinion"]) for item in keyed)
    flags: dict[str, Any] = {"marks_opinions": has_words, "marks_unjudged": False}
    return flags | {"aspects": aspects, "opinions": opinions}


def _by_valence(typed: object) -> str | None:
    """From "6.75#6.38", a valence and an arousal. Anything else is left to be an unknown label."""
    try:
        valence = float(str(typed).partition("#")[0])
    except ValueError:
        return None if typed is None else str(typed)
    low, high = _NEUTRAL_VALENCE
    return "negative" if valence < low else "positive" if valence > high else "neutral"
