"""The experiments command's parts, on tiny models."""

import shutil

import numpy as np
import pytest
import yaml
from filelock import FileLock

from absa_tf import training
from absa_tf.data import read_documents
from absa_tf.data.files import read_json
from absa_tf.errors import InputError
from absa_tf.records import Aspect, Example
from absa_tf.runs import run_folder
from absa_tf.runs.prerequisites import check_prerequisites
from experiments import corpora, teaching
from experiments.plan import Run, planned_runs
from experiments.results import Results
from experiments.runner import Runner
from tests import tiny

pytestmark = pytest.mark.usefixtures("without_saved_models")


def write_config(configs, name, **settings):
    group, _, entry = name.partition("/")
    configs.mkdir(exist_ok=True, parents=True)
    with (configs / f"{group}.yaml").open("a") as file:
        yaml.safe_dump({entry: tiny.SMALL | {"train.epochs": 1} | settings}, file)


def runner_in(folder):
    return Runner(Results(folder / "results.jsonl"), folder / "runs", folder)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A folder in which a table's first seed has run, with the teacher that it needs."""
    folder = tmp_path_factory.mktemp("experiments")
    tiny.write_data(folder)
    configs = folder / "configs"
    write_config(configs, "teachers/one", extends="teacher", data={"train": "documents.csv"})
    data = {"train": "aspects.jsonl", "test": str(folder / "aspects.jsonl")}
    guided = data | {"teacher": "runs/teachers/one"}
    write_config(configs, "tables/guided", extends="atn-ag", data=guided)
    write_config(configs, "stages/plain", extends="base-asc", data=data)
    runner_in(folder).run_all([Run(configs, "tables/guided")])
    return folder


@pytest.fixture
def no_training(monkeypatch):
    for name in ("train", "pretrain"):
        monkeypatch.setattr(training, name, lambda *_, **__: pytest.fail("it trained"))


def test_a_run_trains_its_teacher_and_records_both(finished):
    teacher, guided = runner_in(finished).results.rows()[:2]
    assert (teacher["experiment"], guided["experiment"]) == ("teachers/one", "tables/guided")
    metrics = read_json(finished / "runs/tables/guided" / run_folder.METRICS)
    assert guided["test"]["accuracy"] == round(100 * metrics["test"]["accuracy"], 2)
    assert guided["config"]["data"]["teacher"] == teacher["config"]


def test_a_finished_run_is_not_repeated(finished, no_training):
    before = runner_in(finished).results.rows()
    runner_in(finished).run_all([Run(finished / "configs", "tables/guided")])
    assert runner_in(finished).results.rows() == before


def test_a_run_that_was_killed_before_its_row_is_only_measured(finished, no_training, tmp_path):
    results = Results(tmp_path / "results.jsonl")
    runner = Runner(results, finished / "runs", finished)
    runner.run_all([Run(finished / "configs", "tables/guided")])
    assert results.rows() == runner_in(finished).results.rows()[:2]


def test_a_run_that_another_command_holds_is_left_to_it(finished, no_training):
    run = Run(finished / "configs", "tables/guided", seed=1)
    with FileLock(f"{run.folder(finished / 'runs')}.lock"):
        runner_in(finished).run_all([run])
    assert runner_in(finished).results.find(run) is None


def test_a_first_stage_is_never_scored_on_test(finished, monkeypatch):
    monkeypatch.setattr(corpora, "benchmark_texts", list)
    run = Run(finished / "configs", "stages/plain")
    runner_in(finished).run_all([run])
    assert {"dev", "test"} & runner_in(finished).results.find(run).keys() == {"dev"}


def test_a_changed_teacher_outdates_its_students_results(finished, tmp_path):
    configs = shutil.copytree(finished / "configs", tmp_path / "configs")
    results = runner_in(finished).results
    assert results.find(Run(configs, "tables/guided"))
    with (configs / "teachers.yaml").open("a") as file:
        file.write("  train.l2: 0.1\n")
    assert results.find(Run(configs, "tables/guided")) is None


def test_missing_documents_are_named(finished, tmp_path):
    with pytest.raises(InputError, match=r"documents\.csv.*--documents"):
        runner_in(tmp_path).run_all([Run(finished / "configs", "teachers/one")])


def test_every_experiment_gets_a_seed_before_any_gets_another(tmp_path):
    for name in ("analyses/a", "analyses/b", "teachers/t"):
        write_config(tmp_path, name, extends="base-asc")
    assert [(run.name[-1], run.seed) for run in planned_runs(tmp_path)] == [
        ("t", 0), ("a", 0), ("b", 0), ("a", 1), ("b", 1),
    ]  # fmt: skip
    with pytest.raises(InputError, match="no experiment matches 'table/"):
        planned_runs(tmp_path, ["table/*"])


def test_a_grid_is_every_combination_of_its_values(tmp_path):
    write_config(tmp_path, "tables/parent", extends="iacapsnet", train={"l2": 0.5, "ema": 0.1})
    varied = {"grid": {"ema": [0.2, 0.3], "rule": ["sgd"]}, "extends": "tables/parent"}
    write_config(tmp_path, "base/$rule-$ema", **varied, train={"ema": "$ema", "optimizer": "$rule"})
    found = {run.name: run.config.train for run in planned_runs(tmp_path, ["base/*"])}
    assert {name: (one.optimizer, one.ema, one.l2) for name, one in found.items()} == {
        "base/sgd-0.2": ("sgd", 0.2, 0.5),
        "base/sgd-0.3": ("sgd", 0.3, 0.5),
    }
    write_config(tmp_path, "base/$rule", **varied)
    with pytest.raises(InputError, match="base/sgd twice"):
        planned_runs(tmp_path)


def test_a_first_stage_learns_its_teachers_labels_and_no_benchmark_sentence(
    tiny_run, tiny_predictor, tmp_path, monkeypatch
):
    tiny.write_data(tmp_path)
    configs, runner = tmp_path / "configs", runner_in(tmp_path)
    large = shutil.copytree(tiny_run("encoder-bert"), tmp_path / "runs/base/large")
    configs.mkdir()
    (configs / "base.yaml").write_text(f"large: {{extends: {large / run_folder.CONFIG}}}")
    data = {"train": "documents.csv", "teacher": "runs/base/large"}
    write_config(configs, "stages/first", extends="base/large", data=data)
    texts = [one.text for one in read_documents(tmp_path / "documents.csv")]
    monkeypatch.setattr(corpora, "benchmark_texts", lambda: [f"Qqq. {texts[0].upper()} ?"])
    runner.results.append(Run(configs, "base/large"), {})
    learned = {}

    def train(config, folder, corpus, overwrite):
        check_prerequisites(config)
        learned.update({one.text: one for one in corpus.train + corpus.dev})
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "train", train)
    with pytest.raises(KeyboardInterrupt):
        runner.run_all([Run(configs, "stages/first")])

    answers = [one for one in tiny_predictor("encoder-bert").predict(texts[1:]) if one.aspects]
    assert answers and learned.keys() == {one.text for one in answers}
    for said in answers:
        example = learned[said.text]
        assert [(one.start, one.polarity) for one in said.aspects] == [
            (one.start, one.polarity) for one in example.aspects
        ]
        chances = [list(one.scores.values()) for one in said.aspects]
        np.testing.assert_allclose(example.soft["polarity"].scores, chances, atol=1e-4)


def test_a_variation_keeps_its_aspect_among_other_words():
    texts = ["the soup was cold again", "we all loved that soup"]
    spans = [(4, 8), (18, 22)]
    examples = [
        Example(text, (Aspect("soup", *span),)) for text, span in zip(texts, spans, strict=True)
    ]
    varied = teaching.variations(examples, 60)
    assert len({one.text for one in varied} - set(texts)) > 15
    assert {one.text[one.aspects[0].start : one.aspects[0].end] for one in varied} == {"soup"}


def test_only_the_papers_protocol_chooses_on_the_test_set(tmp_path):
    tiny.write_data(tmp_path)
    data = {"train": str(tmp_path / "aspects.jsonl"), "test": "sample:train"}
    write_config(tmp_path, "tables/plain", extends="base-asc", data=data)
    write_config(tmp_path, "protocol/plain", extends="tables/plain")
    runs = [Run(tmp_path, name) for name in ("tables/plain", "protocol/plain")]
    ours, theirs = (corpora.corpus_for(run, run.config.data, tmp_path) for run in runs)
    assert theirs.dev == theirs.test == ours.test != ours.dev
    assert theirs.train == ours.train + ours.dev


def test_folds_hold_out_training_sentences_and_never_the_test_set(finished, tmp_path):
    data = {"train": str(finished / "aspects.jsonl"), "test": "sample:train"}
    write_config(tmp_path, "folds/plain", extends="base-asc", data=data)
    runs = [Run(tmp_path, "folds/plain", seed) for seed in range(corpora.FOLDS)]
    folds = [corpora.corpus_for(run, run.config.data, tmp_path) for run in runs]
    every = sorted({row["text"] for row in tiny.sample_rows()})
    assert sorted(one.text for fold in folds for one in fold.test) == every
    for fold in folds:
        assert sorted(one.text for one in fold.train + fold.dev + fold.test) == every
