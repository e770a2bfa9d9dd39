"""Every flag and JSON key of release 1.0. A later release may add more, and may drop none."""

import json
import re
from pathlib import Path

import pytest

from bpelab.cli import main

RECORDED = json.loads((Path(__file__).parent / "1.0/commands.json").read_text("utf-8"))


def key_paths(value, path=""):
    """Each leaf of some JSON with its type, such as "tokenizers[].ids[]: number"."""
    if isinstance(value, dict):
        return {leaf for key in value for leaf in key_paths(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {leaf for item in value for leaf in key_paths(item, f"{path}[]")}
    kinds = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    return {f"{path.lstrip('.')}: {kinds[type(value)]}"}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in RECORDED["files"].items():
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("command", RECORDED["flags"])
def test_flags_and_their_choices(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    offered = set(re.findall(r"[\w-]+", capsys.readouterr().out))
    assert set(RECORDED["flags"][command].split()) <= offered


@pytest.mark.parametrize("call", RECORDED["json"], ids=lambda call: " ".join(call["arguments"]))
def test_json_keys_and_exit_status(call, capsys):
    assert main(call["arguments"]) == call["status"]
    assert set(call["keys"]) <= key_paths(json.loads(capsys.readouterr().out))


@pytest.mark.parametrize("flag", RECORDED["columns"])
def test_csv_columns(flag, capsys):
    assert main(["audit", "-t", "gpt2", "corpus.txt", flag]) == 0
    assert capsys.readouterr().out.startswith(RECORDED["columns"][flag])
