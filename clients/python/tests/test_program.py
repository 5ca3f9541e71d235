"""Which program a local server runs, if the client is installed alone. `deploy/check-wheel` has the other case."""

import os
import sys

import pytest

import oncoprop


@pytest.fixture
def stand_in(tmp_path):
    """Makes programs that fail at once, saying who they are and which Python they were given."""

    def make(name):
        program = tmp_path / name / "oncoprop"
        program.parent.mkdir()
        program.write_text(f'#!/bin/sh\necho "{name} $ONCOPROP_PYTHON" >&2\n')
        program.chmod(0o755)
        return program

    return make


def started(**options):
    with pytest.raises(oncoprop.Unavailable, match="did not start") as failure:
        oncoprop.LocalServer(**options)
    return str(failure.value).partition(": ")[2].split(" ", 1)


def test_the_argument_comes_before_the_variable_and_that_before_the_path(stand_in, monkeypatch):
    monkeypatch.setenv("PATH", str(stand_in("path").parent), prepend=os.pathsep)
    monkeypatch.setenv("ONCOPROP_BIN", str(stand_in("variable")))
    assert started(program=stand_in("argument"))[0] == "argument"
    assert started()[0] == "variable"
    monkeypatch.delenv("ONCOPROP_BIN")
    assert started()[0] == "path"


def test_plugins_get_this_python_unless_another_is_chosen(stand_in, monkeypatch):
    program = stand_in("any")
    monkeypatch.delenv("ONCOPROP_PYTHON", raising=False)
    assert started(program=program)[1] == sys.executable
    monkeypatch.setenv("ONCOPROP_PYTHON", "/other/python")
    assert started(program=program)[1] == "/other/python"
