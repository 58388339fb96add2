import os
import sys
import tempfile
from types import SimpleNamespace

from absa_tf import runtime

NOISE = """WARNING: All log messages before absl::InitializeLog() is called are written to STDERR
I0000 00:00:1.0 1 port.cc:153] oneDNN custom operations are on.
E0000 00:00:1.0 1 cuda_platform.cc:52] failed call to cuInit: UNKNOWN ERROR (303)
"""
WARNING = "W0000 00:00:1.0 1 allocator.cc:83] Allocation exceeds 10% of free system memory.\n"
HOST = "INFO: the host found a GPU\n\n"


def test_importing_passes_on_real_warnings_and_the_hosts_lines(monkeypatch, capfd):
    def import_module(_):
        os.write(2, (NOISE + HOST + WARNING).encode())
        return SimpleNamespace(config=SimpleNamespace(list_physical_devices=lambda _: []))

    monkeypatch.setattr(os, "environ", {"CUDA_VISIBLE_DEVICES": "-1"})
    monkeypatch.delitem(sys.modules, "tensorflow", raising=False)
    monkeypatch.setattr(runtime, "importlib", SimpleNamespace(import_module=import_module))
    runtime.import_tensorflow()
    assert capfd.readouterr().err == HOST + WARNING


def test_without_a_home_keras_gets_a_temporary_one(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.setitem(sys.modules, "tensorflow", sys.modules.get("tensorflow"))
    runtime.import_tensorflow()
    assert os.environ["KERAS_HOME"].startswith(tempfile.gettempdir())
