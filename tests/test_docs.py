"""The manual's links lead somewhere, and its options exist. Its examples run in test_manual.py."""

import re
from pathlib import Path

import pytest

from absa_tf.__main__ import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_has_its_file_and_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_every_option_in_the_manual_is_some_commands(capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            main([command, "--help"])
    offered = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
    of_other_programs = {"--documents", "--output", "--profile", "--run"}
    for page in PAGES:
        named = set(re.findall(r"`(--[a-z\d-]+)[` ]", prose(page)))
        assert named - offered - of_other_programs == set(), page.name
