"""`bpelab.load`: a bundled tokenizer by name, or the files at a path."""

import os
import re
from pathlib import Path

from bpelab.errors import BpeLabError
from bpelab.formats import bundled, catalog, limits, table
from bpelab.formats.errors import Question
from bpelab.formats.reading import read
from bpelab.inputs.files import read_file
from bpelab.tokenizer import Tokenizer

__all__ = ["Question", "load", "read"]

# A name that ends in one of these is a path, even if there is no such file.
_PATH_ENDINGS = (
    *table.EXTENSIONS,
    *(Path(name).suffix for names in table.USUAL_NAMES for name in names),
)


def load(name: str | os.PathLike[str], **answers: object) -> Tokenizer:
    """A bundled tokenizer, by its own name or a model's, or the one in a file or a folder.

    Some files leave a setting open. The error then names the keyword to answer with, which may
    also follow the name, as in "vocab.txt,case=uncased".
    """
    if not isinstance(name, str | os.PathLike):
        raise BpeLabError(f"Give a tokenizer's name or its path, not a {type(name).__name__}.")
    path, answers_in_name = _split_answers(os.fsdecode(name))
    answers = answers_in_name | answers
    is_path = not isinstance(name, str) or path.lower().endswith(_PATH_ENDINGS)
    if not is_path and not _is_file(path) and (entry := catalog.find(path)):
        if answers:
            raise BpeLabError(f"{path} is bundled and has no open setting. Give its name alone.")
        return bundled.load(entry.name)
    if not is_path and not _exists(path):
        names = ", ".join(entry.name for entry in catalog.BUNDLED)
        raise BpeLabError(f"No tokenizer or file is called {path!r}. Try one of {names}.")
    given = Path(path)
    main = _in_folder(given) if _exists(path) and not _is_file(path) else given
    files = {file.name: _bytes(file) for file in _with_companions(main)}
    if "name" in answers or "files" in answers:
        raise BpeLabError("A tokenizer takes its name from its file. Leave that keyword out.")
    return read(files, given.name or main.name, **answers)


def _split_answers(path: str) -> tuple[str, dict[str, object]]:
    """Take each ",setting=choice" off the end, unless it is part of a file's name."""
    answers: dict[str, object] = {}
    while not _exists(path) and (found := re.fullmatch(r"(.+),(\w+)=([\w-]+)", path)):
        path, setting, choice = found.groups()
        answers.setdefault(setting, choice)
    return path, answers


def _in_folder(folder: Path) -> Path:
    for names in table.USUAL_NAMES:
        if all(_is_file(folder / name) for name in names):
            return folder / names[0]
    others = [file for extension in table.EXTENSIONS for file in folder.glob(f"*{extension}")]
    if len(others) != 1:
        raise BpeLabError(f"The folder {folder} has no tokenizer.json. Name the file to load.")
    return others[0]


def _with_companions(file: Path) -> list[Path]:
    """Only a file with a usual name has any. They share its prefix, as in my-vocab.json."""
    for names in table.USUAL_NAMES:
        for name in names:
            if file.name.endswith(name):
                prefix = file.name.removesuffix(name)
                beside = (file.with_name(prefix + other) for other in (*names, *table.COMPANIONS))
                return [file, *(other for other in beside if other != file and _is_file(other))]
    return [file]


def _bytes(file: Path) -> bytes:
    if _exists(file):
        limits.require_size(file.stat().st_size, file.name)
    if _exists(file) and file.is_char_device():
        raise BpeLabError(f"{file} is a device. Name a tokenizer's file.")
    return read_file(file)


# Unlike Path's methods, these never raise, whatever the name.
def _exists(path: str | Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110


def _is_file(path: str | Path) -> bool:
    return _exists(path) and not os.path.isdir(path)  # noqa: PTH112
