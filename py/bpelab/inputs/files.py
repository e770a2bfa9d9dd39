r"""Files as people save them: the one reader of the page and the command line.

>>> read_text(b"\xff\xfeh\x00i\x00", "note.txt").text
'hi'
"""

import codecs
import os
import re
import stat
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bpelab.errors import BpeLabError


class Decoded(NamedTuple):
    text: str
    notices: tuple[str, ...] = ()


# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "UTF-8"),
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
)
_AS_TEXT = "Open it and save it as plain text (.txt, UTF-8), or copy its text."
_UNPACK = "Unpack it and use the file inside."
_NOT_TEXT = (
    (rb"%PDF-\d", "a PDF", _AS_TEXT),
    (rb"\{\\rtf\d", "a rich text (RTF) document", _AS_TEXT),
    (rb"\xd0\xcf\x11\xe0", "a Word or Excel document", _AS_TEXT),
    (rb"PK\x03\x04.*word/document", "a Word document", _AS_TEXT),
    (rb"PK\x03\x04.*xl/workbook", "an Excel workbook", "Open it and save it as CSV (UTF-8)."),
    (rb"PK\x03\x04.{26}mimetype", "an office document or e-book", _AS_TEXT),
    (rb"PK\x03\x04", "a zip archive", _UNPACK),
    (rb"\x1f\x8b|BZh\d1AY&SY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd", "a compressed file", _UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,9}\x00", "an image", "Choose a text file."),
)
_LFS_POINTER = r"version https://git-lfs\S+\s+oid sha256:"
_ERROR_PAGE = (
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b.*?<(?:title|h1)[^<>]*>\s*"
    r"(?:(?:http |error )*[45]\d\d\b(?=\s*[<:|\u00b7\u2013\u2014-]|"
    r" (?:not|forbidden|unauth|bad|internal|service|gateway|too many|error))"
    r"|(?:page |file )?not found|access denied|forbidden|unauthorized|error(?: response)?\s*<)"
)
_CONTROLS = r"[\x00-\x08\x0e-\x1a\x1c-\x1f]"  # all but white space and a terminal's escape
_SAMPLE = 8192
MOST_MEGABYTES = 256


def read_text(data: bytes, name: str) -> Decoded:
    """The text in a file's bytes, with its line ends as they are. `name` is for messages."""
    data = bytes(data)
    for signature, kind, remedy in _NOT_TEXT:
        if re.match(signature, data, re.DOTALL):
            raise BpeLabError(f"{name} is {kind}, not plain text. {remedy}")
    decoded = _decode(data, name)
    start = decoded.text[:_SAMPLE]
    if re.match(_LFS_POINTER, start):
        raise BpeLabError(
            f"{name} is a Git LFS pointer, which stands in for the real file. "
            "Run `git lfs pull`, or get the file with the site's download button."
        )
    if re.match(_ERROR_PAGE, start):
        raise BpeLabError(
            f"{name} is a web server's HTML error page, saved in place of the file. "
            "Check the address, sign in if the site asks you to, and download it again."
        )
    if _is_binary(start):
        raise _binary(name)
    return decoded


def _decode(data: bytes, name: str) -> Decoded:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            notice = f"{name} is {encoding} and begins with a byte-order mark, which was dropped."
            return Decoded(_strictly(data[len(mark) :], encoding, name), (notice,))
    if wide := _unmarked_utf16(data):
        return Decoded(_strictly(data, wide, name), (f"{name} was read as {wide}.",))
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError:
        return _legacy(data, name)


def _unmarked_utf16(data: bytes) -> str | None:
    """Without a mark, UTF-16 shows by the zero halves of its ASCII characters."""
    even, odd = data[0:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    zeros = max(even, odd)
    if zeros < 2 or zeros * 20 < len(data[:_SAMPLE]) or min(even, odd) * 4 > zeros:
        return None
    return "UTF-16-LE" if odd > even else "UTF-16-BE"


def _legacy(data: bytes, name: str) -> Decoded:
    """Read what is not UTF-8 as Windows-1252, unless that would make nonsense of it."""
    sample = data[:_SAMPLE].decode("latin-1")
    if "\0" in sample or _is_binary(sample):
        raise _binary(name)
    valid = data.decode(errors="ignore")
    valid_characters = len(valid) - len(valid.encode("ascii", "ignore"))
    if valid_characters >= len(data) - len(valid.encode()):  # UTF-8 with a few bad bytes
        return Decoded(_strictly(data, "UTF-8", name))
    # Western text has an accent here and there. Other scripts' encodings give long runs.
    in_runs = sum(map(len, re.findall(r"[\xa1-\xff\x80-\x9f]{4,}", sample)))
    if in_runs * 5 > len(sample) or re.search(rb"[\x81\x8d\x8f\x90\x9d]", data):
        raise BpeLabError(
            f"{name} is not in UTF-8, UTF-16 or Windows-1252, so its letters would be misread. "
            "Open it in a text editor and save it as UTF-8."
        )
    notice = f"{name} is not UTF-8 and was read as Windows-1252. Check its accented letters."
    return Decoded(data.decode("cp1252"), (notice,))


def _strictly(data: bytes, encoding: str, name: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding).count("\n") + 1
        raise BpeLabError(
            f"{name} looks like {encoding}, but line {line} is damaged, cut short or in another "
            "encoding. Get the file again, or save it as UTF-8 from a text editor."
        ) from None


def _is_binary(sample: str) -> bool:
    """A stray control character is text to be tokenized. Many are a sign of something else."""
    controls = len(re.findall(_CONTROLS, sample))
    return controls > 4 and controls * 16 > len(sample)


def _binary(name: str) -> BpeLabError:
    return BpeLabError(f"{name} holds binary data, not text. Choose a plain text file.")


def read_file(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return read_all(file, str(path))
    except FileNotFoundError:
        raise BpeLabError(f"There is no file {path}. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        raise _failed("read", path, error) from None


def read_all(stream: BinaryIO, name: str) -> bytes:
    """A pipe or a device has no size to check first, and may never end."""
    parts, size = [], 0
    while part := stream.read(2**20):
        parts.append(part)
        if (size := size + len(part)) > MOST_MEGABYTES * 2**20:
            raise BpeLabError(
                f"{name} is larger than the limit of {MOST_MEGABYTES} MB. Use a part of it."
            )
    return b"".join(parts)


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write the whole file, or leave what was there. A link is followed and a mode is kept."""
    try:
        old = Path(path).stat() if Path(path).exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            Path(path).write_bytes(data)  # a device or a pipe must not be replaced
            return
        target = Path(path).resolve()
        draft = target.with_name(f".bpelab-{os.urandom(6).hex()}.tmp")
        try:
            draft.write_bytes(data)
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except FileNotFoundError:
        raise BpeLabError(f"Cannot write {path}: its folder does not exist. Create it.") from None
    except (OSError, ValueError) as error:
        raise _failed("write", path, error) from None


def _failed(verb: str, path: str | os.PathLike[str], error: Exception) -> BpeLabError:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return BpeLabError(f"{path} is a folder. Name a file in it.")
    reason = getattr(error, "strerror", None) or str(error)
    return BpeLabError(f"Cannot {verb} {path}: {reason.lower()}. Mend that, or use another path.")
