import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from absa_tf import serve
from absa_tf.serving import Client
from absa_tf.serving.engines import IMAGE, LIMITS


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """In a folder with models/demo/1 and nothing on PATH: the command lines `serve` would run."""
    commands = []
    (tmp_path / "models/demo/1").mkdir(parents=True)
    (tmp_path / "models/demo/1/saved_model.pb").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "execvp", lambda program, words: commands.append(words))
    return commands


def test_tensorflow_model_server_is_preferred_for_every_interface(launched, capsys):
    Path("tensorflow_model_server").touch(0o755)
    assert serve.main(["models/demo/", "--port", "9000", "--host", "0.0.0.0"]) == 0
    ((program, *words),) = launched
    flags = dict(word.split("=", 1) for word in words)
    assert program == "tensorflow_model_server"
    assert flags["--model_base_path"] == str(Path("models/demo").resolve())
    assert (flags["--model_name"], flags["--port"]) == ("demo", "9000")
    assert "max_batch_size { value: 1024 }" in Path(flags["--batching_parameters_file"]).read_text()
    assert set(LIMITS) <= set(words)
    log = capsys.readouterr().err
    assert "engine: native" in log and "every interface" in log


@pytest.mark.parametrize("host", [[], ["--host", "127.0.0.1"]])
def test_the_native_server_does_not_start_for_a_host_that_it_would_ignore(launched, capsys, host):
    Path("tensorflow_model_server").touch(0o755)
    assert serve.main(["models/demo", "--engine", "native", *host]) == 2
    assert not launched and "--host 0.0.0.0" in capsys.readouterr().err


def test_docker_publishes_on_loopback_and_mounts_read_only(launched):
    Path("docker").touch(0o755)
    assert serve.main(["models/demo", "--engine", "docker"]) == 0
    (words,) = launched
    options = words[: words.index(IMAGE)]
    assert [word for word in options if word.startswith("--publish")] == [
        "--publish=127.0.0.1:8500:8500",
        "--publish=127.0.0.1:8501:8501",
    ]
    assert f"--volume={Path('models/demo').resolve()}:/model:ro" in options
    assert "--init" in options and set(LIMITS) <= set(words[len(options) :])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("models/absent", "holds no exported version"),
        ("models", "holds no exported version"),
        ("models/demo/1", "the folder of all versions, models/demo"),
        ("models/demo/1/saved_model.pb", "is a file"),
        ("models/demo --engine docker", "docker is not on PATH"),
        ("models/demo --port 8501", "must differ"),
        ("models/demo --port 70000", "between 0 and 65535"),
        ("models/demo --name a/b", "part of a URL"),
        ("models/demo --host=", "--host is empty"),
    ],
)
def test_a_mistake_is_one_message(launched, capsys, arguments, message):
    assert serve.main(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_the_commands_import_no_tensorflow():
    code = "import sys, absa_tf.serve, absa_tf.export; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_embedded_server_is_the_default_and_ends_cleanly_on_sigterm(add_mock, tmp_path):
    folder = add_mock(tmp_path / "demo/1").parent
    (tmp_path / "tensorflow_model_server").touch(0o755)
    words = [sys.executable, "-m", "absa_tf.serve", folder, "--port=0", "--rest-port=0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, env={**os.environ, "PATH": str(tmp_path)}, **pipes) as server:
        try:
            address = server.stdout.readline().split()[1]
            assert address.startswith("127.0.0.1:")
            with Client(address, "demo") as client:
                assert client.predict(["tea time"], ["tea"])[0].aspects[0].term == "tea"
        finally:
            server.send_signal(signal.SIGTERM)
        log = server.communicate(timeout=60)[1]
    assert server.returncode == 0
    assert log.splitlines() == [
        "engine: embedded",
        "serving version 1",
        "finishing the requests in hand",
    ]
