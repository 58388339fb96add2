"""Label Studio's JSON export."""

import json
from typing import Any

from absa_tf.data.formats.annotations import as_list, objects
from absa_tf.data.rows.building import ParsedRow

# The names of controls and labels in the interface that `suggest` writes.
OPINION, REQUEST, TOPIC = "opinion", "request", "topic"
OPINION_SUFFIX = " opinion"
ASPECT = "aspect"
"""The label of an aspect that takes the polarity of its opinions."""

_BAD_RELATION = "a relation must join an opinion and an aspect; remove the one that does not"

Fields = dict[str, Any]


def flattened(parsed: ParsedRow) -> ParsedRow:
    """A task as the row of its CSV export, or with opinions as a record of `predict`.

    Any other row is unchanged.
    """
    values = dict(parsed.values)
    lists = (values.get(name) for name in ("annotations", "completions", "predictions"))
    if not (isinstance(values.get("data"), dict) and any(isinstance(one, list) for one in lists)):
        return parsed
    # `predictions` are a model's guesses, which nobody has checked.
    made = objects(values.get("annotations") or values.get("completions"))
    done = [objects(one.get("result")) for one in made if not one.get("was_cancelled")]
    values |= values.pop("data")
    parsed = parsed._replace(values=values, left_out=None if done else "tasks with no annotation")
    regions = [one for results in done for one in _regions(results).values()]
    if values.get("marks_opinions") is True or any(map(_is_opinion, regions)):
        return _with_opinions(parsed, done)
    spans = [one for one in regions if "start" in one]
    classes = [name for one in regions for name in as_list(one.get("choices")) or ()]
    return parsed._replace(values=values | {"label": _distinct(spans or classes)})


def _regions(results: list[Fields]) -> dict[str, Fields]:
    """By id. A choice made for a region has the region's id and comes after it."""
    regions: dict[str, Fields] = {}
    for at, result in enumerate(results):
        if not _is_label(value := result.get("value", ())):
            continue
        name, control = str(result.get("id", at)), result.get("from_name")
        if control in (TOPIC, REQUEST) and name in regions:
            regions[name] = regions[name] | {control: _first(value.get("choices"))}
            continue
        # Any other choice is the region's polarity, so it takes the label's place.
        kept = {key: one for key, one in regions.get(name, {}).items() if key in (TOPIC, REQUEST)}
        label = _first(value.get("labels")) or ""
        if control == OPINION and label.endswith(OPINION_SUFFIX):
            kept[OPINION] = label.removesuffix(OPINION_SUFFIX)
        regions[name] = value | kept
    return regions


def _with_opinions(parsed: ParsedRow, annotations: list[list[Fields]]) -> ParsedRow:
    aspects: list[Fields] = []
    opinions: list[Fields] = []
    problem = parsed.problem
    marks_requests = parsed.values.get("marks_requests")
    for results in annotations:
        regions = {name: one for name, one in _regions(results).items() if "start" in one}
        places = {}
        about: dict[str, list[int | None]] = {}
        for name, region in regions.items():
            if _is_opinion(region):
                about[name] = []
                continue
            label = _first(region.get("choices") or region.get("labels"))
            aspect = _finding(region, "term", None if label == ASPECT else label)
            aspects += [aspect] * (aspect not in aspects)
            places[name] = aspects.index(aspect)
        for relation in (one for one in results if one.get("type") == "relation"):
            # People draw the arrow either way.
            ends = (str(relation.get(end)) for end in ("from_id", "to_id"))
            source, target = sorted(ends, key=lambda end: end in places)
            if source in about and target in places:
                about[source].append(places[target])
            else:
                problem = _BAD_RELATION
        for name, targets in about.items():
            opinion = _finding(regions[name], "text", regions[name][OPINION])
            opinion[REQUEST] = bool(regions[name].get(REQUEST)) or (
                False if marks_requests else None
            )
            opinions += [opinion | {"aspect": one} for one in targets or [None]]
    lists = {"aspects": aspects, "opinions": _distinct(opinions)}
    return parsed._replace(values=parsed.values | lists, problem=problem)


def _finding(region: Fields, words_key: str, polarity: str | None) -> Fields:
    fields = {key: region.get(key) for key in ("start", "end", TOPIC)}
    return fields | {words_key: region.get("text"), "polarity": polarity}


def _is_opinion(region: Fields) -> bool:
    return OPINION in region


def _first(names: object) -> str | None:
    return next(map(str, as_list(names) or ()), None)


def _distinct(items: list[Any]) -> list[Any]:
    return list({json.dumps(one, sort_keys=True): one for one in items}.values())


def _is_label(value: Any) -> bool:
    """A note or a rating on a region has the region's id and offsets too, but is no label."""
    if not isinstance(value, dict):
        return False
    return not (isinstance(value.get("text"), list) or value.keys() & {"rating", "number"})
