import json
import os
import subprocess
import sys
from pathlib import Path

import apache_beam as beam
import numpy as np
import pytest
from apache_beam.io.localfilesystem import LocalFileSystem
from apache_beam.ml.inference.base import KeyedModelHandler, ModelMetadata, RunInference
from apache_beam.testing.util import assert_that, equal_to

import absa_tf
from absa_tf import InputError, predict
from absa_tf.beam import AspectModelHandler, ReadReviews
from absa_tf.data import ReadOptions
from examples import beam_pipeline
from tests import tiny

# `DirectRunner` would first try to download another runner.
LOCAL = "apache_beam.runners.portability.fn_api_runner.fn_runner.FnApiRunner"
COUNTS_LOADS = """
import os, absa_tf
plain = absa_tf.load
def load(*args, **kwargs):
    with open(os.environ["LOADS"], "a") as file:
        print(os.getpid(), file=file)
    return plain(*args, **kwargs)
absa_tf.load = load
"""


class Bucket(LocalFileSystem):
    """`bucket:///folder/file`: an address that only Beam can open."""

    @classmethod
    def scheme(cls):
        return "bucket"

    def exists(self, path):
        return super().exists(path.removeprefix("bucket://"))

    def _list(self, folder):
        for file in super()._list(folder.removeprefix("bucket://")):
            file.path = f"bucket://{file.path}"
            yield file

    def open(self, path, *args, **kwargs):
        return super().open(path.removeprefix("bucket://"), *args, **kwargs)


def records(*files):
    def rounded(number):
        return pytest.approx(float(number), abs=1e-4)

    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    return [json.loads(line, parse_float=rounded if len(files) == 1 else None) for line in lines]


def test_two_workers_load_once_each_and_give_predicts_answers(tiny_run, tmp_path):
    run, texts = tiny_run("opinions"), [row["text"] for row in tiny.opinion_rows()] * 2
    rows = [{"id": f"a{at}", "review": text} for at, text in enumerate([*texts, " ", ["list"]])]
    first = tiny.write_rows(tmp_path / "in-1.jsonl", rows)
    second = tmp_path / "in-2.csv"
    second.write_text("id,text,aspect\nb0,Café soup was bad,soup\nb1,Good soup,wine\n", "utf-8")
    expected = []
    for file in (first, second):
        assert predict.main([str(run), str(file), "--out", str(tmp_path / "own.jsonl")]) == 0
        expected += records(tmp_path / "own.jsonl")

    (tmp_path / "sitecustomize.py").write_text(COUNTS_LOADS)
    paths = os.pathsep.join([str(tmp_path), str(Path(absa_tf.__file__).parents[1])])
    words = ["--input", f"{tmp_path}/in-*", "--output", f"{tmp_path}/out/part", "--run", str(run)]
    runner = [
        f"--runner={LOCAL}",
        "--direct_num_workers=2",
        "--direct_running_mode=multi_processing",
    ]
    subprocess.run(
        [sys.executable, beam_pipeline.__file__, *words, *runner],
        env=os.environ | {"PYTHONPATH": paths, "LOADS": str(tmp_path / "loads")},
        check=True,
    )

    found = {one["id"]: one for one in records(*(tmp_path / "out").iterdir(), Path(os.devnull))}
    sources = {key: one.pop("source") for key, one in found.items()}
    assert found == {one["id"]: one for one in expected}
    assert sources["b1"] == f"{second}:3" and sum(bool(one["error"]) for one in expected) == 3
    loads = (tmp_path / "loads").read_text().split()
    assert len(loads) == len(set(loads)) == 2
    assert beam_pipeline.main(words) == 2  # It would replace those answers.
    assert beam_pipeline.main([*words, "--output", f"{tmp_path}/out[1]/part"]) == 2


def test_keyed_texts_and_dicts_get_answers_or_errors(tiny_run):
    rows = {
        "text": "The soup was bad.",
        "asked": {"review": "The soup was bad.", "aspect": "soup", "stars": 1},
        "no aspect": {"text": b"The soup was bad.", "aspect": np.nan, "stars": np.int64(1)},
        "blank": {"text": np.nan},
        "tuple": {"text": "The soup was bad.", "aspects": ("wine",)},
        "absent": {"text": "The soup was bad.", "aspect": "wine"},
        "no text": {"stars": 1, "shop": 2},
        "none": None,
        "bytes": b"The soup",
    }

    def outcome(key, result):
        record = result.inference
        return (
            key,
            [one["term"] for one in record["aspects"]],
            record.get("stars"),
            bool(record["error"]),
        )

    handler = KeyedModelHandler(AspectModelHandler(f"bucket://{tiny_run('opinions')}"))
    with beam.Pipeline(LOCAL) as pipeline:
        results = pipeline | beam.Create(rows.items()) | RunInference(handler)
        answered = [("text", ["soup"], None, False), ("asked", ["soup"], 1, False)]
        answered.append(("no aspect", ["soup"], 1, False))
        refused = [(key, [], 1 if key == "no text" else None, True) for key in list(rows)[3:]]
        assert_that(results | beam.MapTuple(outcome), equal_to(answered + refused))


def test_remote_files_are_read_and_keep_their_own_source_column(tmp_path):
    (tmp_path / "reviews.csv").write_text("source,text\nshop,Good soup\n")
    address = f"bucket://{tmp_path}/reviews.csv"
    with beam.Pipeline(LOCAL) as pipeline:
        rows = (
            pipeline | ReadReviews(f"bucket://{tmp_path}/*.csv") | beam.Map(lambda row: row.values)
        )
        expected = {"source": f"{address}:2", "input_source": "shop", "text": "Good soup"}
        assert_that(rows, equal_to([expected]))
        named = pipeline | "Named" >> ReadReviews(
            f"{tmp_path}/*.csv", ReadOptions(text_column="source")
        )
        assert_that(named | beam.Map(lambda row: row.columns.text), equal_to(["input_source"]), "b")
    with pytest.raises(InputError, match="is not a run"):
        AspectModelHandler(f"bucket://{tmp_path}").load_model()


def polarity(result):
    return result.inference["aspects"][0]["polarity"]


def test_the_question_comes_from_the_row_the_call_or_the_handler(tiny_predictor):
    good, bad = tiny.QUESTIONS
    handler, model = AspectModelHandler(question=bad), tiny_predictor("survey")
    batch = ["The soup", {"text": "The soup", "question": good}]
    assert [*map(polarity, handler.run_inference(batch, model))] == ["negative", "positive"]
    assert polarity(handler.run_inference(batch, model, {"question": good})[0]) == "positive"
    with pytest.raises(InputError, match="only 'question'"):
        handler.validate_inference_args({"questions": good})


def test_a_side_input_updates_the_model(tiny_run):
    newer = f"bucket://{tiny_run('opinions')}"
    with beam.Pipeline(LOCAL) as pipeline:
        update = pipeline | "Update" >> beam.Create([ModelMetadata(newer, "newer")])
        handler = AspectModelHandler(tiny_run("base-asc"))  # It could not find aspects.
        results = (
            pipeline
            | beam.Create(["The soup was bad."])
            | RunInference(handler, model_metadata_pcoll=update)
            | beam.Map(lambda result: (result.model_id, result.inference["error"]))
        )
        assert_that(results, equal_to([(newer, None)]))


def test_a_large_model_is_shared_between_processes(tiny_run):
    handler = AspectModelHandler(tiny_run("base-asc"), large_model=True)
    with beam.Pipeline(LOCAL) as pipeline:
        results = (
            pipeline
            | beam.Create([{"text": "Good soup", "aspect": "soup"}])
            | RunInference(handler)
        )
        terms = results | beam.Map(lambda result: result.inference["aspects"][0]["term"])
        assert_that(terms, equal_to(["soup"]))


def test_beams_keyword_arguments_are_passed_on(monkeypatch):
    def sizes(**given):
        return AspectModelHandler(**given).batch_elements_kwargs()

    assert sizes() == {"min_batch_size": 256, "max_batch_size": 1_024}
    assert sizes(min_batch_size=2_000) == {"min_batch_size": 2_000, "max_batch_size": 2_000}
    expected = {"min_batch_size": 8, "max_batch_size": 8, "max_batch_duration_secs": 2}
    assert sizes(max_batch_size=8, max_batch_duration_secs=2) == expected
    monkeypatch.setenv("REGION", "")
    AspectModelHandler(env_vars={"REGION": "north"}).set_environment_vars()
    assert os.environ["REGION"] == "north"
    with pytest.raises(TypeError, match="'topic'"):
        AspectModelHandler(topic="price")


def test_topics_and_answers_may_be_on_another_file_system(tmp_path, capsys):
    (tmp_path / "topics.yaml").write_text("price: [too dear]")
    handler = AspectModelHandler(topics=f"bucket://{tmp_path}/topics.yaml")
    assert handler._settings["topics"] == {"price": ["too dear"]}
    (tmp_path / "part-0-of-1.jsonl").touch()
    words = ["--input", f"{tmp_path}/topics.yaml", "--output", f"bucket://{tmp_path}/part"]
    assert beam_pipeline.main([*words, f"--runner={LOCAL}"]) == 2
    assert "exists; choose another --output" in capsys.readouterr().err
