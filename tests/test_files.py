import gzip
import io
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bpelab.cli import main
from bpelab.errors import BpeLabError
from bpelab.inputs.decoding import read_text
from bpelab.inputs.files import read_file, require_writable, write_atomically

TEXT = "naïve café \u2013 “quoted”\r\nsecond line\r\n\r\n"


def zipped(name):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, "words")
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        *(TEXT, "", "a\0b", "\x1b[31mred\x1b[0m", "PK is a name", "草莓 🍓", "BMW für", "a+AOk-b"),
        *("one\0two\0thrée\0four\0", '<meta charset="windows-1252">hi'),
    ],
)
def test_utf8_is_read_as_it_is(text):
    assert read_text(text.encode(), "a.txt") == (text, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_one_byte_order_mark_is_dropped_with_a_notice(encoding):
    text, [notice] = read_text(f"\ufeff\ufeff{TEXT}🍓".encode(encoding), "a.txt")
    assert text == f"\ufeff{TEXT}🍓"
    assert "byte-order mark" in notice


@pytest.mark.parametrize("text", [TEXT, "Привет, мир", "hi", "T5, XLM-R", '{"id": [1, 2]}'])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_mark(text, encoding):
    assert read_text(text.encode(encoding), "a.txt").text == text


@pytest.mark.parametrize("original", [TEXT, "é", "café", "Größe", "año;3\nniño;2", "©2020"])
def test_windows_1252_is_read_with_a_notice(original):
    text, [notice] = read_text(original.encode("cp1252"), "a.txt")
    assert text == original
    assert "Windows-1252" in notice


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text", ["BMW für alle", "MZ café", "ID3 für Tags", "OTTO grüßt", "café\x1a", "\x07é a\x01"]
)
def test_text_that_begins_like_a_binary_format_or_has_a_control_character_opens(text, encoding):
    assert read_text(text.encode(encoding), "a.txt").text == text


def test_a_few_zero_bytes_do_not_make_utf16():
    text = "BM\0" + "some words " * 9 + "\0"
    assert read_text(text.encode(), "a.txt").text == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("xl/workbook.xml"), "an Excel workbook"),
        (zipped("corpus.txt"), "a zip archive"),
        (gzip.compress(b"words", mtime=0), "compressed"),
        (b"{\\rtf1\\ansi words}", "RTF"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (bytes(range(256)), "binary"),
        (bytes(100), "binary"),
        (b"MZ\x90\0\x03\0\0\0\x04\0\0\0\xff\xff\0\0", "binary"),
        (b"version https://git-lfs.github.com/spec/v1\r\noid sha256:ab\r\n", "Git LFS"),
        (b"<!DOCTYPE html>\n<html><head><title>404 Not Found</title>", "error page"),
        (b"<html><title>Page not found - Site</title>", "error page"),
        ("one\ntwo 草莓草莓".encode()[:-1], "line 2 is damaged"),
        ("one\ncafé ".encode() + b"\xe9" + " thé".encode(), "line 2 is damaged"),
        (b"\xef\xbb\xbfd\xe9j\xe0 vu", "byte-order mark, but the rest is damaged"),
        ("BERT".encode("utf-16-le")[:-1], "UTF-16-LE, but line 1 is damaged"),
        ("Καλημέρα κόσμε".encode("cp1253"), "save it as UTF-8"),
        ("cut".encode("utf-16")[:-1], "cut short"),
        ("Привет, как дела".encode("cp1251"), "save it as UTF-8"),
        ("こんにちは世界".encode("shift_jis"), "save it as UTF-8"),
    ],
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(BpeLabError, match=f"^a.txt .*{cause}"):
        read_text(data, "a.txt")


@pytest.mark.parametrize("title", ["500 recipes", "Error handling in Python"])
def test_an_ordinary_web_page_is_text(title):
    page = f"<!doctype html><html><title>{title}</title></html>"
    assert read_text(page.encode(), "a.html").text == page


@settings(deadline=None)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"a\0b\0"]), st.binary())
def test_any_bytes_give_well_formed_text_or_a_message(start, rest):
    with suppress(BpeLabError):
        text = read_text(start + rest, "a.txt").text
        assert not any("\ud800" <= character <= "\udfff" for character in text)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(BpeLabError, match="no file"):
        read_file(tmp_path / "absent")
    with pytest.raises(BpeLabError, match="is a folder"):
        read_file(tmp_path)
    with pytest.raises(BpeLabError, match="folder does not exist"):
        write_atomically(tmp_path / "absent" / "a.txt", b"")


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    target = tmp_path / "a.txt"
    target.write_bytes(b"old")

    def fill_the_disk(path, data):
        with path.open("wb") as file:
            file.write(data[:1])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(BpeLabError, match="no space left"):
        write_atomically(target, b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.txt": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_writing_follows_a_link_and_keeps_the_mode(tmp_path):
    target, link = tmp_path / "a.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_read_only_file_is_never_replaced(tmp_path):
    target = tmp_path / "a.txt"
    target.write_bytes(b"old")
    target.chmod(0o444)
    with pytest.raises(BpeLabError, match=r"a\.txt is read-only"):
        write_atomically(target, b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.txt": b"old"}


def test_checking_a_path_leaves_nothing_behind(tmp_path):
    require_writable(tmp_path / "a.txt")
    require_writable(os.devnull)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("cause", ["is read-only", "is a folder", "permission denied"])
def test_an_unwritable_output_is_found_before_training(cause, tmp_path, monkeypatch, capsys):
    corpus, output = tmp_path / "corpus.txt", tmp_path / "out.json"
    corpus.write_text("low lower lowest")

    def deny(path):
        raise PermissionError(13, "Permission denied")

    if cause == "is read-only":
        output.touch(0o444)
    elif cause == "is a folder":
        output.mkdir()
    else:
        monkeypatch.setattr(Path, "touch", deny)  # No folder's mode would stop root.
    assert main(["train", str(corpus), "--merges", "3", "-o", str(output)]) != 0
    said = capsys.readouterr().err
    assert cause in said
    assert "Training" not in said
