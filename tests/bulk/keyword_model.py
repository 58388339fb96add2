"""Models that need no TensorFlow: their aspects are three nouns, and "bad" makes one negative."""

import re
from dataclasses import replace

from absa_tf.inference.answers import SignatureAnalyzer
from absa_tf.records import AspectPrediction, OpinionPrediction, Prediction, WordWeight


class KeywordModel:
    labels, precision = ["negative", "positive"], "float32"
    finds_opinions = has_topics = reads_questions = embeds = False
    predict_frame = SignatureAnalyzer.predict_frame

    def __init__(self, extracts=True, before_call=lambda model: None):
        self.extracts = extracts
        self.before_call = before_call
        self.calls = []

    def predict(self, texts, aspects=None, *, explain=False):
        self.calls.append(texts)
        self.before_call(self)
        return [
            Prediction(text, [_aspect(text, *span, explain) for span in _spans(text, queries)])
            for text, queries in zip(texts, aspects or [None] * len(texts), strict=True)
        ]


class OpinionModel(KeywordModel):
    """An opinion is about the next aspect, if there is one. Only wine has a topic: drinks."""

    finds_opinions = True

    def __init__(self, has_topics=False, **options):
        super().__init__(**options)
        self.has_topics = has_topics

    def predict(self, texts, aspects=None, *, explain=False):
        return list(map(self._judged, super().predict(texts, aspects, explain=explain)))

    def _judged(self, plain):
        topics = {"wine": "drinks"} if self.has_topics else {}
        aspects = [
            replace(one, presence=0.875, topic=topics.get(one.term)) for one in plain.aspects
        ]
        opinions = []
        for found in re.finditer("good|bad|broke", plain.text):
            about = next((at for at, one in enumerate(aspects) if one.start > found.start()), None)
            polarity = "positive" if found[0] == "good" else "negative"
            topic = None if about is None else aspects[about].topic
            opinions.append(OpinionPrediction(found[0], *found.span(), about, polarity, 0.9, topic))
        error = None if plain.text else "the text is empty"
        flags = {"finds_opinions": True, "has_topics": self.has_topics}
        return Prediction(plain.text, aspects, error, opinions, **flags)


class QuestionModel(OpinionModel):
    """Under a question with "cons" or "improve", each aspect is its own opinion, and a request."""

    reads_questions = True

    def predict(self, texts, aspects=None, *, explain=False, questions=None):
        self.questions = questions if isinstance(questions, list) else [questions] * len(texts)
        answers = super().predict(texts, aspects, explain=explain)
        return list(map(self._asked, answers, self.questions))

    def _asked(self, answer, question):
        opinions = [replace(one, request=False) for one in answer.opinions]
        if re.search("cons|improve", question or "") and not opinions:
            opinions = [
                OpinionPrediction(one.term, one.start, one.end, at, "negative", 0.9, request=True)
                for at, one in enumerate(answer.aspects)
            ]
        return replace(answer, opinions=opinions)


def _spans(text, queries):
    if queries is None:
        return [found.span() for found in re.finditer("pizza|service|wine", text)]
    asked = [queries] if isinstance(queries, str) else queries
    return [re.search(one, text).span() if isinstance(one, str) else one for one in asked]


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
