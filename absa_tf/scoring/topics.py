"""How often a marked opinion lands under its marked topic."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from absa_tf.data.topics import wordings
from absa_tf.records import Example, Opinion, Prediction
from absa_tf.scoring.opinions import touch

if TYPE_CHECKING:
    from absa_tf.scoring.evaluation import Evaluation


def marked_topics(examples: Sequence[Example]) -> list[str]:
    topics = [one.topic for example in examples for one in example.opinions]
    topics += [one.topic for example in examples for one in example.aspects]
    return list({tuple(wordings(one)): one for one in topics if one}.values())


def score_topics(evaluation: "Evaluation", names: Sequence[str]) -> dict[str, Any]:
    """Over the marked items whose topic is among `names`. No topic counts as a wrong one."""
    examples = evaluation.examples
    by_wording = {wording: name for name in names for wording in wordings(name)}
    spans = [[(one.start, one.end) for one in example.aspects] for example in examples]
    given = evaluation.predict(spans, opinions=False)
    answers = []
    for example, asked, found in zip(examples, given, evaluation.found, strict=True):
        aspects = [Opinion(None, None, at, "", one.topic) for at, one in enumerate(example.aspects)]
        for one in example.opinions or aspects:
            known = [by_wording[each] for each in wordings(one.topic or "") if each in by_wording]
            if known:
                answers.append((known[0], _answer(one, asked, found)))
    if not answers:
        return {}
    right = sum(true == answer for true, answer in answers)
    unfiled = sum(answer is None for _, answer in answers)
    count = len(answers)
    return {"topics": {"count": count, "accuracy": right / count, "unfiled": unfiled / count}}


def _answer(marked: Opinion, asked: Prediction, found: Prediction) -> str | None:
    """The topic of the found opinion that stands for `marked`, or else of its aspect."""
    aspect = None if marked.aspect is None or asked.error else asked.aspects[marked.aspect]

    def place(item: Any) -> Any:
        return None if item is None else (item.start, item.end)

    same_aspect = [
        one
        for one in found.opinions
        if touch(place(aspect), place(None if one.aspect is None else found.aspects[one.aspect]))
    ]
    if marked.start is not None:
        ranked = (*same_aspect, *found.opinions)
        candidates = [one for one in ranked if touch(place(one), place(marked))]
    else:
        candidates = [] if aspect else same_aspect or found.opinions
    return candidates[0].topic if candidates else aspect.topic if aspect else None
