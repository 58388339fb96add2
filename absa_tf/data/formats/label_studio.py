"""Label Studio's JSON export."""

import json
from typing import Any

from absa_tf.data.formats.annotations import as_list, objects
from absa_tf.data.rows import Entry


def flattened(entry: Entry) -> Entry:
    """A task as the row of its CSV export. Any other entry is unchanged."""
    values = dict(entry.values)
    lists = (values.get(name) for name in ("annotations", "completions", "predictions"))
    if not (isinstance(values.get("data"), dict) and any(isinstance(one, list) for one in lists)):
        return entry
    # `predictions` are a model's guesses, which nobody has checked.
    made = objects(values.get("annotations") or values.get("completions"))
    done = [one for one in made if not one.get("was_cancelled")]
    # A choice made for a region has the region's id and comes after it, so it takes its place.
    results = {
        (number, result.get("id", at)): result["value"]
        for number, annotation in enumerate(done)
        for at, result in enumerate(objects(annotation.get("result")))
        if _is_label(result.get("value"))
    }
    spans = [one for one in results.values() if "start" in one]
    classes = [name for one in results.values() for name in as_list(one.get("choices")) or ()]
    labels = {json.dumps(one, sort_keys=True): one for one in spans or classes}
    values |= values.pop("data") | {"label": list(labels.values())}
    return entry._replace(values=values, left_out=None if done else "tasks with no annotation")


def _is_label(value: Any) -> bool:
    """A note or a rating on a region has the region's id and offsets too, but is no label."""
    if not isinstance(value, dict):
        return False
    return not (isinstance(value.get("text"), list) or value.keys() & {"rating", "number"})
