"""A model that needs no TensorFlow: its aspects are three nouns, and "bad" makes them negative."""

import re

from absa_tf.records import AspectPrediction, Prediction, WordWeight


class KeywordModel:
    labels = ["negative", "positive"]
    finds_opinions = has_topics = False

    def __init__(self, extracts=True, before_call=lambda model: None):
        self.extracts = extracts
        self.before_call = before_call
        self.calls = []

    def predict(self, texts, aspects=None, *, explain=False):
        self.calls.append(texts)
        self.before_call(self)
        return [
            Prediction(text, [_aspect(text, *span, explain) for span in _spans(text, queries)])
            for text, queries in zip(texts, aspects, strict=True)
        ]


def _spans(text, queries):
    if queries is None:
        return [found.span() for found in re.finditer("pizza|service|wine", text)]
    return [re.search(one, text).span() if isinstance(one, str) else one for one in queries]


def _aspect(text, start, end, explain):
    polarity = "negative" if "bad" in text else "positive"
    scores = {label: 0.75 if label == polarity else 0.25 for label in KeywordModel.labels}
    words = [
        WordWeight(found[0], *found.span(), float(found[0] in ("bad", "good")))
        for found in re.finditer(r"\w+", text)
    ]
    return AspectPrediction(
        text[start:end], start, end, polarity, 0.75, scores, words if explain else None
    )
