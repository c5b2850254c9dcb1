import re

import pytest

import freecell_cam
from freecell_cam.app.cli.grammar import parse, parsers


@pytest.fixture
def printed(capsys):
    def printed(*words):
        with pytest.raises(SystemExit) as stop:
            parse(list(words))
        assert stop.value.code == 0
        return capsys.readouterr().out

    return printed


def test_the_help_sets_three_commands_apart_and_lists_every_other_once(printed):
    sections = [re.findall(r"^  (\w+)", section, re.MULTILINE) for section in printed("--help").split("\n\n")]
    groups = [names for names in sections if names]
    assert groups[0] == ["play", "web", "demo"]
    assert sorted(sum(groups, [])) == sorted(parsers())


def test_a_command_has_help_of_its_own(printed):
    assert printed("help", "solve") == printed("solve", "--help")
    assert "--single" in printed("solve", "-h")


def test_the_version_is_that_of_the_package(printed):
    assert printed("--version") == f"{freecell_cam.__version__}\n"
