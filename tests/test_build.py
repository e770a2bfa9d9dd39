import os
import subprocess
import sys
from io import BytesIO
from urllib.error import URLError

import pytest

from bpelab.formats.catalog import Download
from buildsteps import runtime, vocabularies, workspace
from buildsteps.workspace import ROOT, SITE, BuildError, sha256


def test_without_node_the_build_says_where_to_get_it(tmp_path):
    env = {**os.environ, "PATH": str(tmp_path)}
    command = [sys.executable, ROOT / "build.py", "site"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "Node 20" in line


def test_a_step_runs_again_only_when_its_inputs_change(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "CACHE", tmp_path)
    results = iter([b"first", b"second"])
    outputs = [
        workspace.cached("step", {"a.py": source}, lambda: next(results)).read_bytes()
        for source in (b"1", b"1", b"2")
    ]
    assert outputs == [b"first", b"first", b"second"]


def test_the_hubs_files_are_checked_kept_and_optional(tmp_path, monkeypatch, capsys):
    wanted = [Download("a.json", sha256(b"right"), hub="maker/model/a.json")]
    monkeypatch.setattr(vocabularies, "downloads", lambda: wanted)
    monkeypatch.setattr(vocabularies, "CACHE", tmp_path)

    def build_with(answer):
        def urlopen(url, timeout):
            if answer is None:
                raise URLError("no network")
            return BytesIO(answer)

        monkeypatch.setattr(vocabularies, "urlopen", urlopen)
        return vocabularies.vocabularies()

    assert build_with(None) == build_with(b"wrong") == {}
    assert capsys.readouterr().err.count("built without a.json") == 2
    assert build_with(b"right") == build_with(None) == {"vocab/a.json": b"right"}


def test_a_vocabulary_from_npm_must_have_the_pinned_hash(monkeypatch):
    wanted = [Download("a.json", sha256(b"other"), npm="lit-html/package.json")]
    monkeypatch.setattr(vocabularies, "downloads", lambda: wanted)
    with pytest.raises(BuildError, match="not the pinned file"):
        vocabularies.vocabularies()


def test_the_browsers_wheel_is_bytecode_but_for_the_textbook():
    [wheel] = SITE.glob("static/vendor/bpelab-*.whl")
    names = set(runtime.unzipped(wheel.read_bytes()))
    assert {"bpelab/tokenizer.pyc", "bpelab/text/unicode.txt", "bpelab/textbook/bpe.py"} <= names
    assert all("/textbook/" in name for name in names if name.endswith(".py"))
    assert not any(name.startswith(("bpelab/cli/", "bpelab/site/")) for name in names)


@pytest.mark.skipif(os.name != "posix", reason="runs the command from bin/")
def test_an_installed_copy_needs_neither_the_checkout_nor_node(tmp_path):
    offline = ["--no-build-isolation", "--no-index", "--no-deps"]
    install = ["install", *offline, "--target", tmp_path / "lib", ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def bpelab(*arguments):
        command = [sys.executable, "-S", tmp_path / "lib/bin/bpelab", *arguments]
        env = {"PATH": "", "PYTHONPATH": str(tmp_path / "lib")}
        return subprocess.check_output(command, cwd=tmp_path, env=env)

    assert bpelab("encode", "-t", "gpt-4o", "Hello, world!") == b"13225 11 2375 0\n"
    bpelab("site", "out")
    assert workspace.read_tree(tmp_path / "out") == workspace.read_tree(SITE)
