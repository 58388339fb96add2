import csv
import gc

import pytest

import absa_tf
from absa_tf import tune
from absa_tf.config import dump_config, load_config
from absa_tf.data.files import read_json
from absa_tf.runs import run_folder
from tests import tiny

pytestmark = [
    pytest.mark.filterwarnings("ignore::DeprecationWarning:keras_tuner"),
    pytest.mark.usefixtures("without_saved_models"),
]


@pytest.fixture
def options(tiny_config, tmp_path):
    test = tiny.write_rows(tmp_path / "test.jsonl", tiny.sample_rows()[:9])
    settings = {"data.test": str(test), "train.track_test": True, "data.train_fraction": 0.3}
    settings |= {"train.optimizer": "sgd", "train.clip_norm": None, "train.learning_rate": 0.1}
    (tmp_path / "config.yaml").write_text(dump_config(tiny_config("base-asc", settings)))
    (tmp_path / "space.yaml").write_text("train.learning_rate: [0.1, 0.3, 1.0e+30]")
    return [f"--{name}={tmp_path / name}.yaml" for name in ("config", "space")]


def live_graphs():
    import tensorflow as tf

    gc.collect()
    return sum(issubclass(type(one), tf.Graph) for one in gc.get_objects())


def test_a_search_is_interrupted_resumed_and_finished(options, tmp_path, monkeypatch, capsys):
    from absa_tf.training import start
    from absa_tf.tuning import trials

    out, fit, make_embeddings = tmp_path / "search", trials.fit, start.make_embeddings
    graphs, loads = [], []

    def watched_fit(config, given, *rest):
        assert not given.corpus.test
        graphs.append(live_graphs())
        if len(graphs) == 2:
            raise KeyboardInterrupt
        return fit(config, given, *rest)

    monkeypatch.setattr(trials, "fit", watched_fit)
    monkeypatch.setattr(
        start, "make_embeddings", lambda *given: loads.append(1) or make_embeddings(*given)
    )
    command = [*options, f"--out={out}", "--trials=3", "--objective", "accuracy"]
    assert tune.main(command) == 130
    assert tune.main(command) == 0
    said = capsys.readouterr()
    assert len(graphs) == 4, "the finished trial ran once"
    assert len(loads) == 2, "once for each command"
    assert graphs[3] <= graphs[1], "a trial leaves no graph behind"

    with (out / "trials.csv").open(encoding="utf-8-sig") as file:
        rows = {float(row["train.learning_rate"]): row for row in csv.DictReader(file)}
    assert rows[0.1]["trial"] == "0"
    assert "NaN" in rows.pop(1e30)["error"]
    assert "3 trials, of which 1 failed" in said.out
    config = load_config(out / "best.yaml")
    assert config == run_folder.run_config(out / "best")
    metrics = read_json(out / "best" / run_folder.METRICS)
    top = max(float(row["dev_score"]) for row in rows.values())
    assert float(rows[config.train.learning_rate]["dev_score"]) == top
    assert metrics["dev"]["accuracy"] == pytest.approx(top, abs=1e-5)
    assert "test" in metrics and "test_accuracy" not in metrics["history"][0]
    [prediction] = absa_tf.load(out / "best").predict(["Great pizza."], aspects=[["pizza"]])
    assert prediction.aspects[0].term == "pizza"
    assert (out / "trials.png").read_bytes().startswith(b"\x89PNG")

    assert tune.main([*command, "--seeds=2"]) == 2
    assert "differs in its seeds" in capsys.readouterr().err


def test_mistakes_are_refused_before_any_trial(options, tmp_path, monkeypatch, capsys):
    def refusal(out):
        assert tune.main([*options, f"--out={out}", "--overwrite"]) == 2
        return capsys.readouterr().err

    assert "is not a search" in refusal(tmp_path)
    out = tmp_path / "search"
    monkeypatch.setenv("KERASTUNER_TUNER_ID", "one")
    assert "also needs KERASTUNER_ORACLE_IP and KERASTUNER_ORACLE_PORT" in refusal(out)
    (tmp_path / "space.yaml").write_text("train.rate: [1]")
    assert "train.rate is not a setting" in refusal(out)
    monkeypatch.setenv("TF_CONFIG", "{}")
    assert "unset TF_CONFIG" in refusal(out)
    assert not out.exists()
