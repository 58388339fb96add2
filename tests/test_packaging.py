import configparser
import importlib.metadata
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_whole_package_and_nothing_else(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "absa_tf", source / "absa_tf", ignore=shutil.ignore_patterns("__pyc*"))
    for file in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    shutil.copytree(ROOT / "experiments", source / "experiments")  # It must stay out.
    build = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, *build, "--wheel-dir", tmp_path, source], check=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        installed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = (path for path in (source / "absa_tf").rglob("*") if path.is_file())
    assert installed == {path.relative_to(source).as_posix() for path in files}


def test_the_requirements_admit_only_what_works_and_name_all_that_is_imported():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    lines = setup["options"]["install_requires"].strip().splitlines()
    required = {one.name: one.specifier for one in map(Requirement, lines)}
    assert "2.21.0" not in required["tensorflow-text"]
    assert any("bayesian" in Requirement(line).extras for line in lines)
    assert "3.14" not in SpecifierSet(setup["options"]["python_requires"])

    source = "".join(path.read_text("utf-8") for path in (ROOT / "absa_tf").rglob("*.py"))
    imported = set(re.findall(r"^(?:import|from) (\w+)[\w.]*(?: import | as |$)", source, re.M))
    providers = importlib.metadata.packages_distributions()
    # Only a program that imports absa_tf.beam needs that extra.
    assert "apache-beam" in setup["options.extras_require"]["beam"]
    for module in imported - sys.stdlib_module_names - {"absa_tf", "apache_beam"}:
        assert required.keys() & set(map(canonicalize_name, providers[module])), module
