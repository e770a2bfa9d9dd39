"""From some files to the tokenizer that they describe together."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from bpelab.errors import BpeLabError
from bpelab.formats import merge_list, table
from bpelab.formats.config import Config, is_chat_template, is_config
from bpelab.formats.errors import shown
from bpelab.formats.recognition import File, blaming, recognize
from bpelab.formats.word_boundaries import with_word_boundaries
from bpelab.models.model import Model
from bpelab.tokenizer import Tokenizer

SETTINGS = ("split", "split_pattern", "case", "alphabet", "word_end", "blank_lines")
# These kinds of file make no tokenizer by themselves.
_INCOMPLETE: dict[table.Kind | None, str] = {
    merge_list.is_vocabulary: (
        "is a vocabulary without merges. Load it together with its merges.txt"
    ),
    is_config: "holds only settings. Load it together with the model's tokenizer.json",
    is_chat_template: "is only a chat template. Load it together with the model's tokenizer.json",
    None: f"is not a tokenizer file that BPE Lab reads. Choose {table.EXPECTED}",
}


def read(files: Mapping[str, bytes | str], name: str, **answers: object) -> Tokenizer:
    """`files` are by file name. Raises Question for a setting that they leave open."""
    for setting in answers:
        if setting not in SETTINGS:
            raise BpeLabError(f"There is no setting {setting!r}. There are {', '.join(SETTINGS)}.")
    with _without_garbage_collection():
        found = [recognize(file, data) for file, data in files.items()]
        row, used = _choose_format(found)
        configs = _of_kind(found, is_config)
        templates = _of_kind(found, is_chat_template)[:1]
        config = Config({key: value for file in configs for key, value in file.content.items()})
        with blaming(" with ".join(file.name for file in (*used, *configs))):
            contents = [file.content for file in used]
            tokenizer = with_word_boundaries(row.read(*contents, name, config, answers))
            chat = config.chat(templates[0].content.replace("\r\n", "\n") if templates else None)
    names = {file.name for file in (*used, *configs, *templates)}
    notices = (
        *(notice for file in found if file.name in names for notice in file.notices),
        *(f"{file.name} was not used." for file in found if file.name not in names),
        *tokenizer.notices,
        *_shared_ids(tokenizer.model),
    )
    return replace(tokenizer, chat=chat, notices=notices)


def _choose_format(found: list[File]) -> tuple[table.Format, list[File]]:
    """The first format whose files are all there, and those files."""
    if not found:
        raise BpeLabError(f"There is no file to load. Choose {table.EXPECTED}.")
    for row in table.FORMATS:
        candidates = [_of_kind(found, kind) for kind in row.kinds]
        if not all(candidates):
            continue
        if len(candidates[0]) > 1:
            first, second, *_ = candidates[0]
            raise BpeLabError(
                f"{first.name} and {second.name} are two tokenizers. Load one at a time."
            )
        # An added_tokens.json looks like a vocab.json, but is smaller.
        return row, [max(files, key=lambda file: len(file.content)) for files in candidates]
    blamed = (_of_kind(found, merge_list.is_vocabulary) or found)[0]
    raise BpeLabError(f"{blamed.name} {_INCOMPLETE[blamed.kind]}.")


def _of_kind(found: list[File], kind: table.Kind) -> list[File]:
    return [file for file in found if file.kind is kind]


def _shared_ids(model: Model) -> Iterator[str]:
    if len(set(model.ids.values())) < len(model.ids):
        token, token_id = next(
            item for item in model.ids.items() if model.spellings[item[1]] != item[0]
        )
        kept = shown(model.spellings[token_id])
        yield f"{shown(token)} and {kept} both have id {token_id}, which is decoded as {kept}."


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """The collector would walk the growing lists again and again, and they hold no cycle."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
