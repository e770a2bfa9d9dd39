"""From some files to the tokenizer that they describe together."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from bpelab.errors import BpeLabError
from bpelab.formats import bare, merge_list, ranks, vocab_txt
from bpelab.formats.config import Config
from bpelab.formats.recognition import File, blaming, recognize
from bpelab.formats.refusals import Answers, shown
from bpelab.formats.seams import with_seams
from bpelab.formats.sentencepiece import read_proto
from bpelab.formats.tokenizer_json import read_json
from bpelab.models.model import Model
from bpelab.tokenizer import Tokenizer

SETTINGS = ("split", "case", "alphabet", "word_end", "blank_lines")
# Of several files, the one that says the most is read.
_MAIN_KINDS = ("tokenizer.json", "sentencepiece", "ranks", "vocab.txt", "merges")
_EXPECTED = (
    "a tokenizer.json, a SentencePiece .model, a .tiktoken file, a vocab.json with its merges.txt, "
    "BERT's vocab.txt or a merge list"
)


def read(files: Mapping[str, bytes], name: str, **answers: object) -> Tokenizer:
    """`files` are by file name. Raises Question for a setting that they leave open."""
    for setting in answers.keys() - SETTINGS:
        raise BpeLabError(f"There is no setting {setting!r}. There are {', '.join(SETTINGS)}.")
    with _uncollected():
        found = [recognize(file, bytes(data)) for file, data in files.items()]
        used = _main_files(found)
        configs = [file for file in found if file.kind == "config"]
        templates = [file for file in found if file.kind == "template"][:1]
        config = Config({key: value for file in configs for key, value in file.content.items()})
        with blaming(" with ".join(file.name for file in (*used, *configs))):
            tokenizer = with_seams(_tokenizer(used, name, config, answers))
            chat = config.chat(templates[0].content.replace("\r\n", "\n") if templates else None)
    names = {file.name for file in (*used, *configs, *templates)}
    notices = (
        *(notice for file in found if file.name in names for notice in file.notices),
        *(f"{file.name} was not used." for file in found if file.name not in names),
        *tokenizer.notices,
        *_shared_ids(tokenizer.model),
    )
    return replace(tokenizer, chat=chat, notices=notices)


def _main_files(found: list[File]) -> list[File]:
    vocabularies = [file for file in found if file.kind == "vocab.json"]
    for kind in _MAIN_KINDS:
        files = [file for file in found if file.kind == kind]
        if len(files) > 1:
            raise BpeLabError(
                f"{files[0].name} and {files[1].name} are two tokenizers. Load one at a time."
            )
        if files and kind == "merges" and vocabularies:  # a smaller one is added_tokens.json
            return [*files, max(vocabularies, key=lambda file: len(file.content))]
        if files:
            return files
    if not found:
        raise BpeLabError(f"There is no file to load. Choose {_EXPECTED}.")
    first = (vocabularies or found)[0]
    what = {
        "vocab.json": "is a vocabulary without merges. Load it together with its merges.txt",
        "config": "holds only settings. Load it together with the model's tokenizer.json",
        "template": "is only a chat template. Load it together with the model's tokenizer.json",
        "": f"is not a tokenizer file that BPE Lab reads. Choose {_EXPECTED}",
    }
    raise BpeLabError(f"{first.name} {what[first.kind]}.")


def _tokenizer(used: list[File], name: str, config: Config, answers: Answers) -> Tokenizer:
    kind, content = used[0].kind, used[0].content
    if kind == "tokenizer.json":
        return read_json.read(content, name)
    if kind == "sentencepiece":
        return read_proto.read(content, name, config)
    if kind == "vocab.txt":
        return vocab_txt.read(content, name, config, answers)
    if kind == "ranks":
        tokenizer = ranks.read(ranks.checked(content), name, bare.ask_split(answers), {})
        notice = "A .tiktoken file holds no special tokens."
        added = config.added({})
        return replace(tokenizer, added=added, notices=() if added else (notice,))
    if len(used) > 1:
        return merge_list.with_vocabulary(content, used[1].content, name, config, answers)
    return merge_list.alone(content, name, answers)


def _shared_ids(model: Model) -> Iterator[str]:
    if len(set(model.ids.values())) < len(model.ids):
        token, token_id = next(
            item for item in model.ids.items() if model.spellings[item[1]] != item[0]
        )
        kept = shown(model.spellings[token_id])
        yield f"{shown(token)} and {kept} both have id {token_id}, which is decoded as {kept}."


@contextmanager
def _uncollected() -> Iterator[None]:
    """The collector would walk the growing lists again and again, and they hold no cycle."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
