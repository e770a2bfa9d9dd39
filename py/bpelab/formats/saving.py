"""`Tokenizer.save`. The extension picks the format."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from bpelab.errors import BpeLabError
from bpelab.formats import write_tables
from bpelab.formats.as_saved import as_saved, finding_pairs
from bpelab.formats.tokenizer_json import write_json
from bpelab.inputs.files import write_atomically
from bpelab.models.bpe import Bpe
from bpelab.models.merges import Merges
from bpelab.models.sentencepiece import SentencePieceBpe
from bpelab.stages.sentencepiece import FromPieces
from bpelab.tokenizer import Tokenizer
from bpelab.work import Work

EXTENSIONS = (".json", ".tiktoken", ".txt")


class Plan(NamedTuple):
    format: str  # "tokenizer.json", "bpelab", "tiktoken" or "merges"
    note: str  # This says why it is this format, or what the file leaves out.


def plan(tokenizer: Tokenizer, extension: str) -> Plan:
    """What `render` would write. It raises where `render` would."""
    tokenizer, extension = _prepared(tokenizer, extension)
    if extension == ".tiktoken":
        write_tables.rank_table(tokenizer)
        return Plan("tiktoken", "It holds the tokens, but not the split or any special token.")
    if extension == ".txt":
        write_tables.listable(tokenizer)
        return Plan("merges", "It holds the merges alone: no ids, split or other setting.")
    if reason := write_json.obstacle(tokenizer):
        return Plan("bpelab", f"{reason} So this is BPE Lab's own JSON, which only BPE Lab loads.")
    return Plan("tokenizer.json", "The tokenizers library loads it and gives the same ids.")


def render(tokenizer: Tokenizer, extension: str) -> str:
    tokenizer, extension = _prepared(tokenizer, extension)
    if extension == ".json":
        return write_json.render(tokenizer)
    return (write_tables.merge_list if extension == ".txt" else write_tables.ranks)(tokenizer)


def rendering(tokenizer: Tokenizer, extension: str) -> Work[str]:
    """As `render`, giving (done, total) while it finds the halves that a rank file omits."""
    tokenizer, extension = _prepared(tokenizer, extension)
    model = tokenizer.model
    if isinstance(model, Bpe) and not model.merges.glue and extension != ".tiktoken":
        pairs = yield from finding_pairs(model.merges)
        tokenizer = replace(tokenizer, model=replace(model, merges=Merges.of_pairs(pairs)))
    return render(tokenizer, extension)


def save(tokenizer: Tokenizer, path: str | PathLike[str]) -> None:
    if not isinstance(path, str | PathLike):
        raise BpeLabError(f"Give the path of a file to write, not a {type(path).__name__}.")
    write_atomically(path, render(tokenizer, Path(path).suffix).encode())


def _prepared(tokenizer: Tokenizer, extension: str) -> tuple[Tokenizer, str]:
    extension = "." + extension.lower().removeprefix(".")
    if extension not in EXTENSIONS:
        raise BpeLabError("End the file's name in .json, .tiktoken or .txt: that picks the format.")
    decodes_pieces = any(isinstance(step, FromPieces) for step in tokenizer.decoder)
    if decodes_pieces or isinstance(tokenizer.model, SentencePieceBpe):
        raise BpeLabError(
            "No other format normalizes and scores text exactly as a SentencePiece model does. "
            "Keep its .model or .gguf file."
        )
    return as_saved(tokenizer), extension
