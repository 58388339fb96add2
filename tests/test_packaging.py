import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_whole_package_and_nothing_else(tmp_path):
    source = tmp_path / "source"
    only_source = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "runs", "build")
    shutil.copytree(ROOT, source, ignore=only_source)
    build = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, *build, "--wheel-dir", tmp_path, source], check=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        installed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = (path for path in (source / "absa_tf").rglob("*") if path.is_file())
    assert installed == {path.relative_to(source).as_posix() for path in files}
