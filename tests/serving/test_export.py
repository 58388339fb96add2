import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
import tensorflow_text
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel as SavedModelMessage
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from absa_tf import export
from absa_tf.inference.saved_model import SavedModel
from absa_tf.serving import exporting, versions
from absa_tf.serving.audit import unservable_parts
from absa_tf.serving.warming import WARMUP_FILE

RUNS = [
    "base-asc",
    "iacapsnet",
    "atn-ag",
    "atn-af",
    "encoder-bert",
    "encoder-roberta",
    "encoder-xlmr",
    "survey",
]
ROWS = {
    "text": ["The soup was cold but the staff were lovely.", "", "Naïve décor 🙂, good wine"],
    "aspect": ["staff", "soup", "wine"],
    "question": ["What was bad?", "", "What was good?"],
}


def signatures_of(version):
    saved = SavedModelMessage.FromString((version / "saved_model.pb").read_bytes())
    signatures = saved.meta_graphs[0].signature_def
    return {name: one for name, one in signatures.items() if not name.startswith("__")}


def stored_weights(version):
    reader = tf.train.load_checkpoint(str(version / "variables/variables"))
    names = [
        name for name, dtype in reader.get_variable_to_dtype_map().items() if dtype.is_floating
    ]
    return [reader.get_tensor(name) for name in names]


@pytest.fixture(scope="session")
def c_program(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    program, wheel = tmp_path_factory.mktemp("c") / "run_saved_model", tf.sysconfig.get_lib()
    libraries = ["-l:libtensorflow_cc.so.2", "-l:libtensorflow_framework.so.2", "-ldl"]
    paths = [f"-I{tf.sysconfig.get_include()}", f"-L{wheel}", f"-Wl,-rpath,{wheel}"]
    source = Path(__file__).with_name("run_saved_model.c")
    subprocess.run(["cc", source, "-o", program, *paths, *libraries], check=True)
    return program


@pytest.mark.parametrize("name", RUNS)
def test_the_c_api_gives_the_predictors_scores(c_program, exported, tiny_predictor, name):
    libraries = Path(tensorflow_text.__file__).parent.glob("python/ops/_*.so")
    script = [*(("library", str(path)) for path in libraries), ("load", str(exported(name)))]
    expected = []
    for key, signature in signatures_of(exported(name)).items():
        if key.removesuffix("_with_question") in ("serving_default", "analyze"):
            script += [("feed", info.name, *ROWS[one]) for one, info in signature.inputs.items()]
            script.append(("fetch", signature.outputs["scores"].name))
            inputs = {one: tf.constant(ROWS[one]).numpy() for one in signature.inputs}
            expected.append(tiny_predictor(name).run_signature(key, inputs)["scores"].ravel())
    lines = "".join("\t".join(fields) + "\n" for fields in script)
    result = subprocess.run([c_program], input=lines, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    model = tiny_predictor(name)
    assert len(expected) == (1 + model.extracts) * (1 + model.reads_questions)
    for line, scores in zip(result.stdout.splitlines(), expected, strict=True):
        np.testing.assert_allclose(np.array(line.split(), float), scores, rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", ["survey"])
def test_the_c_api_writes_records(c_program, exported, tiny_predictor, name):
    libraries = Path(tensorflow_text.__file__).parent.glob("python/ops/_*.so")
    signature = signatures_of(exported(name))["records_with_question"]
    script = [*(("library", str(path)) for path in libraries), ("load", str(exported(name)))]
    rows = {"text": ["The soup", 'Too much money 🙂 "'], "question": ["What was bad?", ""]}
    script += [("feed", info.name, *rows[one]) for one, info in signature.inputs.items()]
    script.append(("fetch", signature.outputs["record"].name))
    lines = "".join("\t".join(fields) + "\n" for fields in script)
    result = subprocess.run([c_program], input=lines, capture_output=True, encoding="utf-8")
    got = [json.loads(record) for record in result.stdout.strip().split("\t")]
    expected = tiny_predictor(name).predict(rows["text"], questions=rows["question"])
    leaves = tf.nest.flatten([one.to_dict() for one in expected])
    assert tf.nest.flatten(got) == pytest.approx(leaves, abs=1e-4)


@pytest.mark.parametrize("name", RUNS)
def test_an_export_is_complete_and_fit_for_tf_serving(exported, tiny_predictor, name):
    version, predictor = exported(name), tiny_predictor(name)
    signatures = signatures_of(version)
    expected = {"serving_default", "classify_span", "explain", "labels"}
    expected |= {"analyze", "records"} if predictor.extracts else set()
    with_topics = {
        "name_vectors",
        *(f"{one}_with_topics" for one in expected - {"labels", "explain"}),
    }
    if predictor.reads_questions:
        expected |= {"languages", *(f"{one}_with_question" for one in expected - {"labels"})}
    expected |= with_topics if predictor.model.settings.encoder == "transformer" else set()
    expected |= {"embed"} if predictor.embeds else set()
    assert set(signatures) == expected | {"identity"}
    assert unservable_parts(version) == set()
    assert json.loads((version / "assets.extra/labels.json").read_text()) == predictor.labels
    records = tf.compat.v1.io.tf_record_iterator(str(version / WARMUP_FILE))
    requests = [PredictionLog.FromString(record).predict_log.request for record in records]
    assert {request.model_spec.signature_name for request in requests} == expected
    matrices = [weight.tobytes() for weight in stored_weights(version) if weight.ndim > 1]
    assert len(matrices) == len(set(matrices)) > 0


def test_guided_attention_leaves_its_teacher_behind(exported):
    def size(name):
        return sum(weight.size for weight in stored_weights(exported(name)))

    assert size("atn-ag") == size("base-asc") < size("atn-af")


@pytest.mark.parametrize(
    ("compute", "jit_compile", "part"),
    [
        (lambda x: tf.py_function(abs, [x], tf.int32), False, "EagerPyFunc"),
        (lambda x: tensorflow_text.utf8_binarize(tf.as_string(x)), False, "TFText>Utf8Binarize"),
        (lambda x: tensorflow_text.case_fold_utf8(tf.as_string(x)), False, "CaseFoldUTF8"),
        (lambda x: tensorflow_text.normalize_utf8(tf.as_string(x)), False, "NormalizeUTF8"),
        (lambda x: x + 1, True, "XLA"),
    ],
)
def test_the_audit_finds_what_tf_serving_lacks(tmp_path, compute, jit_compile, part):
    spec = [tf.TensorSpec([None], tf.int32)]
    function = tf.function(compute, input_signature=spec, jit_compile=jit_compile, autograph=False)
    tf.saved_model.save(tf.Module(), str(tmp_path), function)
    assert unservable_parts(tmp_path) == {part}


@pytest.fixture
def export_again(monkeypatch, exported, tiny_predictor, tiny_run):
    """The command, with the slow loading and saving already done."""
    version, predictor = exported("base-asc"), tiny_predictor("base-asc")
    monkeypatch.setattr(exporting.KerasPredictor, "load", lambda *_: predictor)
    monkeypatch.setattr(exporting, "_write", lambda _, draft: shutil.copytree(version, draft))
    return lambda folder: export.main([str(tiny_run("base-asc")), "--to", str(folder)])


def test_the_next_number_is_written_and_printed(export_again, tmp_path, capsys):
    for name in ("2", "9", "notes"):
        (tmp_path / name).mkdir()
    assert export_again(tmp_path) == 0
    assert capsys.readouterr().out == f"{tmp_path / '10'}\n"
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"2", "9", "10", "notes"}


def test_the_number_of_a_removed_version_is_not_used_again(tmp_path):
    for expected in ("1", "2"):
        (tmp_path / "draft").mkdir()
        assert versions.publish(tmp_path / "draft", tmp_path).name == expected
        (tmp_path / expected).rmdir()


def test_an_export_that_differs_from_its_run_never_appears(
    export_again, tmp_path, monkeypatch, capsys
):
    def drifting(*arguments, run=SavedModel.run):
        outputs = run(*arguments)
        return {key: one + 1e-3 if key == "scores" else one for key, one in outputs.items()}

    monkeypatch.setattr(SavedModel, "run", drifting)
    assert export_again(tmp_path) == 1
    assert "'scores'" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_two_exports_at_once_get_two_numbers(tmp_path, monkeypatch):
    for name in ("1", "draft"):
        (tmp_path / name / name).mkdir(parents=True)
    listings = iter([{}, {1: tmp_path / "1"}])  # The other's version appears after our first look.
    monkeypatch.setattr(versions, "version_folders", lambda model: next(listings))
    assert versions.publish(tmp_path / "draft", tmp_path) == tmp_path / "2"
    assert (tmp_path / "1/1").exists()


@pytest.mark.parametrize("run", ["absent", "."])
def test_a_folder_that_is_no_run_is_one_message(tmp_path, capsys, run):
    assert export.main([str(tmp_path / run), "--to", str(tmp_path / "demo")]) == 2
    assert capsys.readouterr().err.startswith("error: ")
    assert not (tmp_path / "demo").exists()
