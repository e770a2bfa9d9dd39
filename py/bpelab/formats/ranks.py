"""tiktoken's rank files: one line for each token, with its bytes in base64 and then its id."""

import re
from binascii import a2b_base64
from collections.abc import Mapping
from dataclasses import replace

from bpelab.formats import bpe_pipeline, limits
from bpelab.formats.config import Config
from bpelab.formats.errors import Answers, damaged, shown
from bpelab.formats.tokenizer_json import read_models
from bpelab.models.bpe import Bpe
from bpelab.models.merges import Merges
from bpelab.stages.added import AddedToken
from bpelab.text import byte_alphabet
from bpelab.tokenizer import Tokenizer

# A lone = is the empty token, which Whisper has.
_LINE = re.compile(
    r"[ \t]*(?:(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/][A-Za-z0-9+/=]|==)|=)"
    r"[ \t]+[0-9]{1,10}[ \t]*"
)


def is_rank_file(content: object) -> bool:
    first_line = re.search(r"[^\r\n \t][^\r\n]*", content) if isinstance(content, str) else None
    return first_line is not None and bool(_LINE.fullmatch(first_line[0]))


def read_text(text: str, name: str, config: Config, answers: Answers) -> Tokenizer:
    tokenizer = read(_checked(text), name, bpe_pipeline.ask_split(answers), {})
    if config.listed_tokens():
        return tokenizer
    return replace(tokenizer, notices=("A .tiktoken file holds no special tokens.",))


def _checked(text: str) -> bytes:
    """A user's file, ready for `read`. The bundled ones are pinned and need no check."""
    lines = text.splitlines()
    limits.require_at_most(len(lines), limits.TOKENS, "lines")
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line) and line.strip():
            raise damaged(f"Line {number:,}, {shown(line)}, is not a token in base64 and its id")
    return " ".join(text.split()).encode()


def read(data: bytes, name: str, split: str, special: Mapping[str, int]) -> Tokenizer:
    fields = data.split()
    spellings = byte_alphabet.spell_each(map(a2b_base64, fields[::2]))
    ids = read_models.vocabulary(dict(zip(spellings, map(int, fields[1::2]), strict=True)))
    if len(set(ids.values())) < len(fields) // 2:
        raise damaged("It lists a token or an id twice")
    for byte, character in enumerate(byte_alphabet.CHARACTERS):
        if character not in ids:
            raise damaged(f"It has no token for the byte 0x{byte:02X}, and needs all 256")
    merged = [token for token in sorted(ids, key=ids.__getitem__) if len(token) > 1]
    model = Bpe(ids=ids, merges=Merges.of_tokens(merged), whole_words=True)
    added = tuple(AddedToken(content, token_id) for content, token_id in special.items())
    return replace(bpe_pipeline.build(name, model, split), added=added)
