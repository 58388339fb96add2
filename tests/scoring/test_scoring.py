import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics as reference

from absa_tf import AspectPrediction, Prediction, scoring
from absa_tf.data import find_term
from absa_tf.records import Aspect, Example
from absa_tf.tasks import Extraction, Polarity

LABELS = ["negative", "neutral", "positive"]


class RuleModel:
    """Finds "food" and "wine", and judges by `rule(text, start)`."""

    labels, extracts, tasks = LABELS, True, [object.__new__(Polarity), object.__new__(Extraction)]
    reads_questions, topics = False, ()

    def __init__(self, rule):
        self.rule = rule

    def predict(self, texts, aspects=None, **options):
        aspects = aspects or [
            [s for t in ("food", "wine") if (s := find_term(x, t))] for x in texts
        ]
        return [
            Prediction(text, [self._answer(text, *span) for span in spans])
            for text, spans in zip(texts, aspects, strict=True)
        ]

    def _answer(self, text, start, end):
        label = self.rule(text, start)
        scores = {one: 0.8 if one == label else 0.1 for one in LABELS}
        return AspectPrediction(text[start:end], start, end, label, 0.8, scores)


def example(text, **polarities):
    return Example(text, tuple(Aspect(t, *find_term(text, t), p) for t, p in polarities.items()))


def by_last_word(text, start):
    return "positive" if text.rstrip(".").endswith("good") else "negative"


def by_own_clause(text, start):
    clause = text[start:].split(",")[0]
    return "positive" if ("good" in clause) != ("not" in clause) else "negative"


def test_figures_equal_scikit_learns():
    generator = np.random.default_rng(0)
    truth, probabilities = generator.integers(3, size=200), generator.dirichlet([1, 1, 2], 200)
    predicted, ours = probabilities.argmax(1), scoring.score_polarity(LABELS, truth, probabilities)
    assert ours["accuracy"] == pytest.approx(reference.accuracy_score(truth, predicted))
    assert ours["macro_f1"] == pytest.approx(reference.f1_score(truth, predicted, average="macro"))
    assert ours["confusion"] == reference.confusion_matrix(truth, predicted).tolist()
    per_class = [list(ours["per_class"][label].values()) for label in LABELS]
    np.testing.assert_allclose(
        per_class, np.transpose(reference.precision_recall_fscore_support(truth, predicted))
    )


def test_the_temperature_undoes_overconfidence():
    generator = np.random.default_rng(0)
    logits = generator.normal(0, 1.5, (5_000, 3))
    truth = (logits + generator.gumbel(size=logits.shape)).argmax(1)
    sharp = softmax(3 * logits, 1)
    assert scoring.fit_temperature(sharp, truth) == pytest.approx(3, rel=0.1)
    assert scoring.score_polarity(LABELS, truth, sharp)["ece"] > 0.15
    assert scoring.score_polarity(LABELS, truth, softmax(logits, 1))["ece"] < 0.03


def test_a_small_perfect_dev_set_does_not_give_certainty():
    probabilities = np.tile([0.6, 0.2, 0.2], (8, 1))
    temperature = scoring.fit_temperature(probabilities, np.zeros(8, int))
    assert softmax(np.log(probabilities[0]) / temperature)[0] == pytest.approx(0.9, abs=0.01)


def test_slices_extraction_and_end_to_end():
    examples = [
        example("food bad, wine good", food="negative", wine="positive"),
        example("soup good", soup="positive"),
        example("food so-so", food="conflict"),
        example("no wine for us"),
    ]
    model = RuleModel(by_last_word)
    evaluation = scoring.evaluate(model, examples)
    metrics = evaluation.metrics
    assert (metrics["count"], metrics["accuracy"]) == (3, pytest.approx(2 / 3))
    assert (metrics["disagreeing"]["count"], metrics["disagreeing"]["accuracy"]) == (2, 0.5)
    assert metrics["extraction"] == {"precision": 0.75, "recall": 0.75, "f1": 0.75}
    assert metrics["end_to_end"]["f1"] == pytest.approx(1 / 3)
    ((text, truth, answer),) = scoring.explain_mistakes(model, examples, evaluation)
    assert (text, truth, answer.term) == ("food bad, wine good", "negative", "food")


PAIRS = [
    example("The food was good.", food="positive"),
    example("The wine was bad.", wine="negative"),
]


@pytest.mark.parametrize(("rule", "flips"), [(by_last_word, 1.0), (by_own_clause, 0.0)])
def test_probes_catch_a_model_that_ignores_the_aspect(rule, flips):
    model = RuleModel(rule)
    probes = scoring.probe_robustness(model, PAIRS, scoring.evaluate(model, PAIRS))
    assert probes == {
        "added_clause": {"count": 2, "failure_rate": flips},
        "agreeing_clause": {"count": 0, "failure_rate": None},
        "negation": {"count": 2, "failure_rate": flips},
    }


def test_probes_catch_a_model_that_contradicts_the_other_clause():
    def contrary(text, start):
        if "," not in text:
            return by_last_word(text, start)
        return "negative" if by_last_word(text, start) == "positive" else "positive"

    examples = [
        *PAIRS,
        example("The wine was good.", wine="positive"),
        example("The food was bad.", food="negative"),
    ]
    model = RuleModel(contrary)
    probes = scoring.probe_robustness(model, examples, scoring.evaluate(model, examples))
    assert probes["added_clause"] == {"count": 4, "failure_rate": 0.0}
    assert probes["agreeing_clause"] == {"count": 4, "failure_rate": 1.0}


def test_the_bootstrap_tells_a_real_lead_from_none():
    examples = [*PAIRS, example("food bad, wine good", food="negative", wine="positive")] * 20
    rules = {"lazy": by_last_word, "twin": by_last_word, "careful": by_own_clause}
    evaluations = {
        name: scoring.evaluate(RuleModel(rule), examples) for name, rule in rules.items()
    }
    twin, careful = (
        one["accuracy"] for one in scoring.compare(evaluations)["differences"].values()
    )
    assert twin == {"difference": 0, "low": 0, "high": 0}
    assert 0.15 < careful["low"] < careful["difference"] == 0.25 < careful["high"] < 0.35


def test_the_bootstraps_interval_is_the_binomials_at_95_percent():
    fixed = example("food bad, wine good", food="negative")
    examples = [fixed, example("The food was good.", food="positive")] * 200
    rules = {"lazy": by_last_word, "careful": by_own_clause}
    compared = scoring.compare({k: scoring.evaluate(RuleModel(rules[k]), examples) for k in rules})
    lead, reach = compared["differences"]["careful"]["accuracy"], 1.96 * (0.25 / 400) ** 0.5
    assert (lead["low"], lead["high"]) == pytest.approx((0.5 - reach, 0.5 + reach), abs=0.005)


def test_the_calibration_error_weighs_each_bin_by_its_answers():
    probabilities = np.array([[0.95, 0.05, 0]] * 9 + [[0.55, 0.45, 0]])
    scores = scoring.score_polarity(LABELS, np.array([0] * 9 + [1]), probabilities)
    assert scores["ece"] == pytest.approx(0.9 * 0.05 + 0.1 * 0.55)
