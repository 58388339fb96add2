import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public benchmark data."""
    if not os.environ.get("ABSA_TF_DATA"):
        pytest.skip("set ABSA_TF_DATA to a folder with the public data sets")
    return Path(os.environ["ABSA_TF_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["ABSA_TF_CACHE"] = str(tmp_path_factory.mktemp("cache"))
