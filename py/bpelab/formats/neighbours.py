"""Finds the files on disk that belong with a tokenizer's file."""

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path

from bpelab.errors import BpeLabError
from bpelab.formats import merge_lines, table, vocab_json
from bpelab.formats.recognition import recognize

_ENDINGS = (".json", ".txt", ".bpe", ".codes", ".merges", ".vocab", ".spm")
# A folder with more such files than this holds data, and is not searched.
_MOST_FILES = 30


def with_companions(file: Path) -> list[Path]:
    """Files with usual names may share a prefix, as my-vocab.json and my-merges.txt do."""
    prefix, partners = table.partners(file.name)
    found = [file, *filter(is_file, (file.parent / name for name in partners))]
    for name in () if is_guest(file) else table.COMPANIONS:
        candidates = (file.parent / (prefix + name), file.parent / name)
        found += [other for other in candidates if is_file(other)][:1]
    return list(dict.fromkeys(found))


def is_guest(file: Path) -> bool:
    """Whether it was saved into another tokenizer's folder, whose configuration is not its own."""
    usual = (*chain.from_iterable(table.USUAL_NAMES), *table.EXTENSIONS)
    owners = (file.parent / name for name in ("tokenizer.json", "tokenizer_config.json"))
    return not file.name.endswith(usual) and all(map(is_file, owners))


def by_content(folder: Path, read: Callable[[Path], bytes]) -> list[Path]:
    """For a folder without a usual name in it: its one tokenizer, or its one pair."""
    files = [file for ending in _ENDINGS for file in folder.glob(f"*{ending}")]
    files = [file for file in files if not file.name.endswith(table.COMPANIONS)]
    kinds = {}
    for file in files if len(files) <= _MOST_FILES else ():
        with suppress(BpeLabError):
            kinds[file] = recognize(file.name, read(file)).kind
    certain = [row.kinds for row in table.FORMATS if row.is_unmistakable]
    for wanted in (*certain, (merge_lines.is_merge_list, vocab_json.is_vocabulary)):
        found = [[file for file in kinds if kinds[file] is kind] for kind in wanted]
        if all(found):
            return [each[0] for each in found] if all(len(each) == 1 for each in found) else []
    return []


# Unlike Path's methods, these never raise, whatever the name.
def exists(path: str | Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110


def is_file(path: str | Path) -> bool:
    return exists(path) and not os.path.isdir(path)  # noqa: PTH112
