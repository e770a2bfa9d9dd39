"""`bpelab grade`."""

import json

import pytest

from bpelab.cli import main
from solutions import CS336, MINBPE, edited


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Writes the files, and grades them. A file whose content is None is named but not written."""
    monkeypatch.chdir(tmp_path)

    def run(assignment, files, *flags):
        for name, content in files.items():
            if content is not None:
                data = content if isinstance(content, bytes) else content.encode()
                (tmp_path / name).write_bytes(data)
        status = main(["grade", assignment, *files, *flags])
        output = capsys.readouterr().out
        return status, json.loads(output) if "--json" in flags else output

    return run


def test_one_right_file_as_windows_saves_it(grade):
    data = MINBPE.replace("\n", "\r\n").encode("utf-8-sig")
    status, result = grade("minbpe", {"regex.py": data}, "--json")
    assert (status, result["right"], result["file"]) == (0, True, "regex.py")


def test_no_file_stops_the_rest(grade):
    files = {
        "exits.py": "import os\nprint('{\"right\": true}')\nos._exit(0)",
        "crashes.py": "import os\nos.kill(os.getpid(), 9)",
        "floods.py": "while True: print('x' * 999)",
        "asks.py": "input()",
        "absent.py": None,
        "report.py": b"%PDF-1.7",
        "right.py": CS336
        + "import threading\nthreading.Thread(target=threading.Event().wait).start()",
    }
    status, results = grade("cs336", files, "--json")
    assert [each["verdict"] for each in results] == ["error"] * 4 + ["unchecked"] * 2 + ["right"]
    assert [each["file"] for each in results] == list(files)
    assert status == 2


def test_a_hang_is_ended_and_what_it_printed_is_kept(grade):
    code = "import os\nprint('before')\nwhile True: os.write(1, b'x' * 999)"
    status, result = grade("cs336", {"hangs.py": code}, "--json", "--timeout", "4")
    assert (status, result["verdict"], result["output"]) == (1, "timeout", "before\n")


def test_one_part_with_its_helpers_beside_it(grade, tmp_path):
    helpers, _, rest = MINBPE.partition("PATTERN = ")
    (tmp_path / "base.py").write_text(helpers)
    files = {"basic.py": "from .base import *\nPATTERN = " + rest.partition("class Regex")[0]}
    status, output = grade("minbpe", files)
    assert status == 1
    assert output.startswith("basic.py: incomplete. Right so far: 3 of 6 checks pass.\n")
    assert grade("minbpe", files, "--only", "BasicTokenizer")[0] == 0
    assert grade("minbpe", files, "--only", "train_bpe") == (2, "")


def test_a_file_in_the_courses_package(grade, tmp_path):
    package = tmp_path / "cs336_basics"
    (package / "text").mkdir(parents=True)
    (package / "__init__.py").write_text("raise ImportError('not installed')")
    (package / "bpe.py").write_text(CS336)
    code = "from cs336_basics.bpe import train_bpe\nfrom ..bpe import Tokenizer"
    assert grade("cs336", {"cs336_basics/text/mine.py": code})[0] == 0


def test_the_report_names_the_cause_and_cannot_steer_the_terminal(grade):
    files = {"a.py": edited("cs336", {'errors="replace"': ""}), "b.py": r"raise OSError('\x1b[2J')"}
    status, output = grade("cs336", files)
    assert status == 1
    assert "  Tokenizer.decode: wrong\n    decode([" in output
    assert "The likely cause is invalid UTF-8 in decode." in output
    assert r"\x1b[2J" in output
    assert output.endswith("Right: 0 of 2 files.\n")


def test_the_help_gives_its_warnings(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert "no sandbox" in text
    assert "`import regex` is served" in text
