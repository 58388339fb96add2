"""Training and searching with real processes, which talk only inside a private network."""

import ctypes
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from absa_tf import InputError, training
from absa_tf.__main__ import main
from absa_tf.config import dump_config, override
from absa_tf.data.files import read_json
from absa_tf.runs import run_folder
from absa_tf.training.devices import default_strategy

PATIENCE = 300  # Seconds; reached only by a failure.
SCRIPTS = Path(__file__).parents[2] / "tuning"
REPORT_CALL = "import json, os, sys; print(json.dumps([sys.argv[1:], dict(os.environ)]))"
NO_NOISE = {"model.dropout": 0, "model.bilstm.dropout": 0}


class Network:
    """TensorFlow's server listens on every interface, so the processes get only a loopback."""

    def __init__(self, holder, folder):
        self._holder, self._folder, self.started = holder, folder, []
        # Forking spares each process the seconds of importing TensorFlow.
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(["absa_tf.tuning.search", "pytest"])
        self._python = folder / "python"
        self._python.write_text(f"#!{sys.executable}\n{REPORT_CALL}")
        self._python.chmod(0o755)

    def start(self, *script):
        """Run the command that a launch script would, in the environment that it sets."""
        inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        call = subprocess.check_output(
            list(map(str, script)), env=inherited | {"PYTHON": str(self._python)}
        )
        log = self._folder / f"{len(self.started)}.log"
        log.touch()
        process = self._context.Process(
            target=run_inside, args=(self._holder.pid, log, *json.loads(call))
        )
        process.start()
        process.log = log
        self.started.append(process)
        return process


def run_inside(holder, log, arguments, environment):
    for kind in ("user", "net"):
        if ctypes.CDLL(None).setns(os.open(f"/proc/{holder}/ns/{kind}", os.O_RDONLY), 0):
            raise OSError(f"could not enter the private {kind} namespace")
    os.environ.clear()
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    assert arguments[:2] == ["-m", "absa_tf"]
    sys.exit(main(arguments[2:]))


@pytest.fixture
def network(tmp_path):
    if not all(map(shutil.which, ("unshare", "ip"))):
        pytest.skip("needs unshare (util-linux) and ip (iproute2)")
    script = "ip link set lo up && echo ready && exec cat"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["unshare", "-rn", "sh", "-c", script], text=True, **pipes) as holder:
        if holder.stdout.readline() != "ready\n":
            pytest.skip(f"may not make a network namespace: {holder.stderr.read().strip()}")
        private = Network(holder, tmp_path)
        yield private
        for process in private.started:
            process.kill()
            process.join()


def wait_for(process, text):
    deadline = time.monotonic() + PATIENCE
    while text not in process.log.read_text():
        assert process.is_alive() and time.monotonic() < deadline, process.log.read_text()
        time.sleep(0.02)


def output_of(process, code=0):
    process.join(PATIENCE)
    assert process.exitcode == code, process.log.read_text()
    return process.log.read_text()


def test_workers_survive_a_kill_and_train_what_one_process_does(network, tiny_config, tmp_path):
    # The teacher is the quickest model to trace; test_replicas.py covers the other losses.
    config = tiny_config("teacher", NO_NOISE | {"train.epochs": 8, "train.patience": 8})
    config = override(config, {"train.optimizer": "sgd", "train.learning_rate": 0.1})
    file, out, elsewhere = tmp_path / "config.yaml", tmp_path / "run", tmp_path / "other" / "run"
    file.write_text(dump_config(config))

    def start(*outs):
        script, hosts = SCRIPTS / "train-worker.sh", "localhost:2222,localhost:2223"
        return [
            network.start(script, hosts, index, "pretrain", "--config", file, "--out", folder)
            for index, folder in enumerate(outs)
        ]

    chief, worker = start(out, elsewhere)
    wait_for(chief, "epoch 2:")
    worker.kill()
    assert "lost a worker" in output_of(chief, 2)
    assert not out.exists()
    assert not elsewhere.parent.exists(), "only the chief writes"

    for process in start(out, elsewhere):
        assert "the workers disagree about the checkpoint" in output_of(process, 2)

    chief, worker = map(output_of, start(out, out))
    assert "Resuming after epoch" in chief and "epoch 1:" not in chief
    assert "Devices: CPU:0, and 1 on other workers" in worker
    assert "Saved" in chief and "Saved" not in worker
    together = read_json(run_folder.check_run(out, "teacher") / run_folder.METRICS)
    alone = training.pretrain(config, tmp_path / "alone")
    losses = [[epoch["loss"] for epoch in one["history"]] for one in (together, alone)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)


def test_a_chief_and_workers_finish_a_search_with_a_worker_killed(network, tiny_config, tmp_path):
    file, space, out = tmp_path / "config.yaml", tmp_path / "space.yaml", tmp_path / "search"
    file.write_text(dump_config(tiny_config("base-asc", {"data.train_fraction": 0.2})))
    space.write_text("model.dropout: {min: 0, max: 0.4}\ntrain.clip_norm: [null, 1]")

    def start(name):
        options = ["--config", file, "--space", space, "--out", out, "--trials", 3]
        return network.start(SCRIPTS / "search-member.sh", "localhost:8000", name, *options)

    chief, doomed = start("chief"), start("one")
    wait_for(doomed, "Trial 0, up to")
    doomed.kill()
    other = start("two")
    wait_for(other, "Trial 1, up to")
    restarted = output_of(start("one"))

    assert "Trial 0: dev score" in restarted
    assert (restarted + output_of(other)).count(": dev score") == 3
    said = output_of(chief)
    assert "3 trials, of which 0 failed" in said and "up to epoch" not in said
    run_folder.check_run(out / "best")


@pytest.mark.parametrize(
    "described",
    [
        "not json",
        json.dumps({"cluster": {"worker": ["localhost:2222"]}}),
        json.dumps(
            {"cluster": {"worker": ["localhost:2222"]}, "task": {"type": "worker", "index": 1}}
        ),
    ],
)
def test_a_bad_tf_config_is_one_message(described, monkeypatch):
    monkeypatch.setenv("TF_CONFIG", described)
    with pytest.raises(InputError, match="TF_CONFIG must list the workers"):
        default_strategy()
