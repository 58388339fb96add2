"""Training says where it runs, and why that is not a GPU."""

import logging
import os
import sys
from types import SimpleNamespace

import pytest

from absa_tf import runtime
from absa_tf.cli import process

REASON = "Cannot dlopen some GPU libraries."


@pytest.fixture
def start(monkeypatch, tmp_path, caplog):
    """What is logged on a machine with an NVIDIA driver, and a stand-in for TensorFlow."""
    (tmp_path / "nvidia-smi").touch(0o755)

    def start(gpus=(), for_training=True, **environment):
        def list_physical_devices(kind):
            if int(os.environ["TF_CPP_MIN_LOG_LEVEL"]) <= 1:
                os.write(2, f"W0000 00:00:1.5 42 gpu_device.cc:2342] {REASON}\n".encode())
            return gpus

        config = SimpleNamespace(list_physical_devices=list_physical_devices)
        tensorflow = SimpleNamespace(config=config)
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", {"PATH": str(tmp_path), **environment})
            patch.delitem(sys.modules, "tensorflow", raising=False)
            patch.setattr(runtime, "importlib", SimpleNamespace(import_module=lambda _: tensorflow))
            process.start_tensorflow(for_training=for_training)
        return caplog.text

    return start


def test_tensorflows_reason_for_an_unused_gpu_is_shown(start):
    said = start()
    assert REASON in said and "tensorflow[and-cuda]" in said


@pytest.mark.parametrize(
    "case", [{"gpus": ["GPU:0"]}, {"CUDA_VISIBLE_DEVICES": "-1"}, {"for_training": False}]
)
def test_otherwise_the_start_is_quiet(start, case, capfd):
    assert not start(**case) and not capfd.readouterr().err


@pytest.mark.parametrize(("gpus", "said"), [([], "CPU:0"), (["/device:GPU:0"], "GPU:0")])
def test_the_devices_are_logged(gpus, said, monkeypatch, caplog):
    from absa_tf.training import devices

    monkeypatch.setattr(devices.tf.config, "list_logical_devices", lambda kind: gpus)
    with caplog.at_level(logging.INFO, "absa_tf"):
        devices.default_strategy()
    assert caplog.messages == [f"Devices: {said}"]
