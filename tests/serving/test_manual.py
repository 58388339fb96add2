"""The examples in the README and the manual run, on tiny models, small files and a local server."""

import csv
import gzip
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest
import yaml

from absa_tf.__main__ import main
from absa_tf.runs.run_folder import READY_MADE, check_run
from absa_tf.serving import exporting
from absa_tf.themes import catalogue
from tests import tiny

pytestmark = pytest.mark.usefixtures("without_saved_models")

ROOT = Path(__file__).parents[2]
PAGES = ["README.md"] + [
    f"docs/{name}.md"
    for name in (
        "tutorial",
        "data",
        "training",
        "predicting",
        "reports",
        "serving",
        "tuning",
        "python",
    )
]
# These hold the terminal or need other machines; their parts have tests of their own.
NOT_RUN = re.compile(r"absa-tf serve |make |tuning/|kubectl |.*docker |export MODEL|.*pytest ")
BLOCK = re.compile(r"```(sh|bash|python)\n(.*?)```", re.DOTALL)
OUTPUT_FLAGS = ("--out", "--to", "--predictions", "--tables", "--save-topics", ">")
XML = """<sentences><sentence id="1"><text>Great pizza.</text><aspectTerms>
<aspectTerm term="pizza" polarity="positive" from="6" to="11"/></aspectTerms></sentence></sentences>
"""


@pytest.fixture(scope="module")
def server(serving, exported):
    with serving(exported("encoder-bert").parent) as bound:
        yield bound


@pytest.fixture
def checkout(tiny_run, exported, tmp_path, monkeypatch):
    """The working directory, with every file that an example names."""
    version = exported("encoder-bert")  # test_export.py checks exporting, which is slow.
    monkeypatch.setattr(
        exporting, "export_run", lambda _, to, **__: shutil.copytree(version, to / "1")
    )
    monkeypatch.setattr(catalogue, "_WORDED", 0)  # A tiny model groups words at random.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("no_proxy", "localhost")
    for name in ("serving", "tuning"):
        Path(name).symlink_to(ROOT / name)
    shutil.copytree(tiny_run("encoder-bert"), "runs/demo")
    for name in READY_MADE:  # A folder of the name wins, so nothing is downloaded.
        shutil.copytree(tiny_run("opinions" if name == READY_MADE[0] else "encoder-bert"), name)
    tiny.write_data(tmp_path)
    Path("documents.csv").rename("rated_reviews.csv")

    header = ["text", "aspect", "polarity", "product", "shop", "Body"]
    rows = [header] + [
        [row["text"], row["aspect"], row["polarity"], "lunch", "north", row["text"]]
        for row in tiny.sample_rows()[:80]
        if row.get("aspect")
    ]
    for name in ("reviews", "labelled", "held_out", "hotels"):
        with Path(f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    Path("reviews.csv.gz").write_bytes(gzip.compress(Path("reviews.csv").read_bytes()))
    for name, months in (("reviews", (2, 5)), ("summer", (8,))):
        workbook = openpyxl.Workbook()
        workbook.active.append(["review", "stars", "date", "product", "shop"])
        for at, row in enumerate(tiny.opinion_rows()[:120]):
            date = f"2024-0{months[at % len(months)]}-{1 + at % 28:02}"
            workbook.active.append([row["text"], 1 + at % 5, date, "lunch", "north"])
        workbook.save(f"{name}.xlsx")
    Path("reviews.txt").write_text("\n".join(row["text"] for row in tiny.sample_rows()))
    Path("survey.csv").write_text("id,Q3\n1,The soup was bad\n2,More pizza for the money\n")
    Path("topics.yaml").write_text("food: [cold soup]\nstaff: []\n")
    Path("reviews.xml").write_text(XML)
    Path("vectors.txt").write_text("pizza 0.1 0.2\ngreat 0.3 0.4\n")


def shrunk(words, encoder):
    """A training command's words, for a model that trains in seconds."""
    if words[0] not in ("train", "pretrain", "tune", "distill"):
        return words
    settings = {"train.epochs": 1}
    if "--init" not in words:
        settings |= tiny.SMALL | settings | {"model.transformer.name": str(encoder)}
    pairs = [
        f"{key}={yaml.safe_dump(value, default_flow_style=True)}" for key, value in settings.items()
    ]
    return [*words, *(["--trials", "1"] if words[0] == "tune" else []), "--set", *pairs]


def check_outputs(words):
    """Each file or folder that a command names as an output is there, and has answers in it."""
    for path in (Path(name) for flag, name in pairwise(words) if flag in OUTPUT_FLAGS):
        if path.parts[0] == "runs":
            check_run(path, "teacher" if "pretrain" in words else "aspects")
        elif path.suffix == ".jsonl":
            records = list(map(json.loads, path.read_bytes().splitlines()))
            assert not any(one["error"] for one in records), path
            assert any(one["aspects"] for one in records), path
        else:
            assert any(path.iterdir()) if path.is_dir() else path.stat().st_size, path


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("page", PAGES)
def test_the_examples_of(page, checkout, server, tiny_encoder, tiny_run):
    text = (ROOT / page).read_text(encoding="utf-8").replace("\\\n", " ")
    stand_ins = {
        "localhost:8500": f"localhost:{server.port}",
        "localhost:8501": f"localhost:{server.rest_port}",
        "--data semeval14-restaurants": "--train labelled.csv",
        "--data semeval14-laptops": "--train labelled.csv",
        "reviews-small survey.csv": f"{tiny_run('survey')} survey.csv",
        "glove.840B.300d": "vectors.txt",
        "curl ": "curl --fail ",
    }
    for written, local in stand_ins.items():
        text = text.replace(written, local)

    ran = 0
    for language, block in BLOCK.findall(text):
        if language == "python":
            Path("example.py").write_text(block, encoding="utf-8")
            runpy.run_path("example.py")
            ran += 1
            continue
        for line in block.splitlines():
            words = shlex.split(line, comments=True)
            if not words or NOT_RUN.match(line):
                continue
            ran += 1
            if words[0] == "absa-tf":  # In this process, which has imported TensorFlow already.
                assert main(shrunk(words[1:], tiny_encoder("bert"))) == 0, line
            else:
                subprocess.run(["bash", "-o", "pipefail", "-c", line], check=True)
            check_outputs(words)
    assert ran
