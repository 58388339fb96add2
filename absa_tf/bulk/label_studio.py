"""A model's answers as Label Studio tasks to correct, and the project's labeling interface."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from absa_tf.bulk.correction_sheet import has_requests
from absa_tf.data.formats.label_studio import ASPECT, OPINION, OPINION_SUFFIX, REQUEST, TOPIC
from absa_tf.inference.layout import Record

_ASPECTS = "label"
_COLOURS = {"negative": "#d55e00", "neutral": "#999999", "positive": "#009e73", ASPECT: "#0072b2"}


def tasks(records: Sequence[Record]) -> list[Record]:
    """The answers are `predictions`, so only what someone submits is trained on."""
    has_questions, marks_requests = _has_questions(records), has_requests(records)
    made = []
    for record in records:
        # No other column: `train` would take one such as `polarity` for the label.
        data = {"text": record["text"]}
        if has_questions:  # Label Studio refuses a task that lacks a field of the interface.
            data["question"] = record.get("question") or ""
        if "opinions" in record:
            data |= {"marks_opinions": True, "marks_requests": marks_requests}
        results = [*_aspect_results(record), *_opinion_results(record)]
        made.append({"data": data, "predictions": [{"result": results}]})
    return made


def interface(records: Sequence[Record], labels: Sequence[str], topics: Sequence[str]) -> str:
    """The XML for the project's settings."""
    view = ElementTree.Element("View")
    has_opinions = any("opinions" in record for record in records)

    def add_labels(heading: str, name: str, values: Sequence[str], suffix: str = "") -> None:
        ElementTree.SubElement(view, "Header", value=heading, size="5")
        tag = ElementTree.SubElement(view, "Labels", name=name, toName="text")
        for value in values:
            colour = {"background": _COLOURS[value]} if value in _COLOURS else {}
            ElementTree.SubElement(tag, "Label", colour, value=value + suffix)

    def add_choices(name: str, values: Sequence[str], **options: str) -> None:
        tag = ElementTree.SubElement(
            view, "Choices", options, name=name, toName="text", perRegion="true", showInline="true"
        )
        for value in values:
            ElementTree.SubElement(tag, "Choice", value=value)

    if has_opinions:
        heading = "Opinions: link each to its aspect with a relation"
        add_labels(heading, OPINION, labels, OPINION_SUFFIX)
        add_labels(
            "Aspects: only one with no opinion needs a polarity", _ASPECTS, [ASPECT, *labels]
        )
    else:
        add_labels("Aspects", _ASPECTS, labels)
    if _has_questions(records):
        ElementTree.SubElement(view, "Header", value="$question")
    ElementTree.SubElement(view, "Text", name="text", value="$text")
    if has_requests(records):
        add_choices(REQUEST, [REQUEST], visibleWhen="region-selected", whenTagName=OPINION)
    if topics:
        add_choices(TOPIC, topics)
    ElementTree.indent(view)
    return ElementTree.tostring(view, "unicode") + "\n"


def _has_questions(records: Sequence[Record]) -> bool:
    return any(record.get("question") for record in records)


def _aspect_results(record: Record) -> Iterator[Record]:
    judged = {one["aspect"] for one in record.get("opinions", ())}
    for index, one in enumerate(record["aspects"]):
        region = _region(f"aspect{index}", record["text"], one)
        # A linked aspect takes its polarity and topic from its opinions, which are corrected once.
        yield _result(region, _ASPECTS, "labels", ASPECT if index in judged else one["polarity"])
        if index not in judged and one.get("topic"):
            yield _result(region, TOPIC, "choices", one["topic"])


def _opinion_results(record: Record) -> Iterator[Record]:
    names: dict[tuple, str] = {}
    for one in record.get("opinions", ()):
        # Words that say the same of several aspects are one region with several relations.
        said = tuple(map(one.get, ("start", "end", "polarity", "request", "topic")))
        if said not in names:
            names[said] = f"opinion{len(names)}"
            region = _region(names[said], record["text"], one)
            yield _result(region, OPINION, "labels", one["polarity"] + OPINION_SUFFIX)
            if one.get("request"):
                yield _result(region, REQUEST, "choices", REQUEST)
            if one.get("topic"):
                yield _result(region, TOPIC, "choices", one["topic"])
        if one["aspect"] is not None:
            ends = {"from_id": names[said], "to_id": f"aspect{one['aspect']}"}
            yield {"type": "relation", "direction": "right"} | ends


def _region(name: str, text: str, found: Record) -> Record:
    start, end = found["start"], found["end"]
    span = {"start": start, "end": end, "text": text[start:end]}
    return {"id": name, "to_name": "text", "value": span}


def _result(region: Record, control: str, kind: str, value: str) -> Record:
    return region | {"from_name": control, "type": kind, "value": region["value"] | {kind: [value]}}
