import pytest

import absa_tf
from absa_tf.bulk import label_studio
from absa_tf.bulk.correction_sheet import sheet
from absa_tf.bulk.spreadsheets import write_table
from absa_tf.data import read_examples
from absa_tf.data.files import write_json
from absa_tf.records import Prediction
from readymade import correcting
from readymade.labels import DATA, read_labels


def labels(examples):
    def span(example, one):
        """From the end, since a CSV cell may gain an apostrophe at its start."""
        return one.start - len(example.text), one.end - len(example.text)

    return [
        {
            (example.question, span(example, one), aspect, one.polarity, one.topic, one.request)
            for one in example.opinions
            for aspect in [
                None if one.aspect is None else span(example, example.aspects[one.aspect])
            ]
        }
        for example in examples
    ]


@pytest.mark.parametrize("name", ["posts", "surveys"])
@pytest.mark.parametrize("extension", ["csv", "json"])
def test_a_pools_labels_reach_training_whole(tmp_path, name, extension):
    examples = read_labels(DATA / f"measure/written-{name}.jsonl")
    records, path = list(map(correcting.as_record, examples)), tmp_path / f"a.{extension}"
    if extension == "csv":
        write_table(path, lambda: sheet(records, has_topics=True))
    else:
        tasks = label_studio.tasks(records)
        write_json(path, [task | {"annotations": task["predictions"]} for task in tasks])
    assert labels(read_examples(path)) == labels(examples)


def test_the_measure_resumes_unless_the_model_has_changed(tmp_path, monkeypatch, capsys):
    class Silent:
        labels, reads_questions = ["negative", "neutral", "positive"], False

        def predict(self, texts, *_, **options):
            return list(map(Prediction, texts))

    pool, trained = read_labels(DATA / "measure/written-posts.jsonl"), []
    scores = {"f1": 0.5, "f1 elsewhere": 0.25}
    monkeypatch.setattr(absa_tf, "load", lambda run, int8: Silent())
    monkeypatch.setattr(correcting, "start_tensorflow", lambda for_training: None)
    monkeypatch.setattr(correcting, "_data", lambda *_: (pool, dict.fromkeys(scores, pool[:5])))
    monkeypatch.setattr(correcting, "_corrected", lambda *given: trained.append(given) or scores)
    arguments = ["--counts", "10", "--out", str(tmp_path / "results.json"), "--seeds"]
    assert not correcting.main([*arguments, "1"])
    assert not correcting.main([*arguments, "2"])
    assert [(config.seed, len(rows)) for config, rows, _ in trained] == [(0, 10), (1, 10)]
    assert "| 50.0 ± 0.0 | 25.0 ± 0.0 |" in capsys.readouterr().out
    monkeypatch.setattr(correcting, "digest", lambda run: "other weights")
    assert not correcting.main([*arguments, "1"])
    assert len(trained) == 3
