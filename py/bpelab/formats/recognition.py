"""Tells what kind of tokenizer file something is, by its content alone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from bpelab.errors import BpeLabError
from bpelab.formats import config, limits, merge_list, ranks, vocab_txt
from bpelab.formats.refusals import Question
from bpelab.formats.sentencepiece import read_proto
from bpelab.formats.tokenizer_json import json_fields
from bpelab.inputs.files import read_text

_WEIGHTS = re.compile(rb'GGUF[\x01-\x09]\0\0\0|.{4}\0{4}\{"', re.DOTALL)


class File(NamedTuple):
    name: str
    kind: str  # empty if it is none that we know
    content: Any  # parsed JSON, text, or a SentencePiece model's bytes
    notices: tuple[str, ...] = ()


def recognize(name: str, data: bytes) -> File:
    limits.require_size(len(data), name)
    if read_proto.begins(data):
        return File(name, "sentencepiece", data)
    if _WEIGHTS.match(data):
        raise BpeLabError(f"{name} holds a model's weights. Use the model's tokenizer.json.")
    text, notices = read_text(data, name)
    if not text or text.isspace():
        raise BpeLabError(f"{name} is empty. Get the file again.")
    if re.match(r"(?i)\s*<(?:!doctype html|html)\b", text):
        raise BpeLabError(
            f"{name} is an HTML page, saved in place of the file that it shows. "
            "Get the file with the site's download button."
        )
    if re.match(r'\s*\{\s*(?:"[^\r\n]*"\s*:|"[^\r\n"]+\Z|\}\s*\Z|\Z)', text[:4096]):
        with blaming(name):
            data = json_fields.parse(text)
        return File(name, _kind_of_json(data), data, notices)
    return File(name, _kind_of_text(text), text, notices)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Question:
        raise
    except BpeLabError as error:
        raise BpeLabError(f"Cannot load {name}. {error}") from None


def _kind_of_json(data: Any) -> str:
    if data and set(map(type, data.values())) == {int} and data.keys() != {"model_max_length"}:
        return "vocab.json"
    if "model" in data and (isinstance(data["model"], dict) or "added_tokens" in data):
        return "tokenizer.json"
    return "config" if not data or data.keys() & config.KEYS else ""


def _kind_of_text(text: str) -> str:
    lines = [line[0] for line in islice(re.finditer(r"[^\r\n \t][^\r\n]*", text), 3)]
    if not lines:
        return ""
    if ranks.LINE.fullmatch(lines[0]):
        return "ranks"
    if lines[0].startswith("#version"):
        return "merges"
    # "Not Found" is no merge list: a first merge begins with one character.
    if all(map(merge_list.LINE.fullmatch, lines)) and (lines[2:] or lines[0][1] in " \t"):
        return "merges"
    if re.search(r"\{%[-+]?[ \t]*(?:for|if|set|macro) |\{\{[^{}\n]{0,99}messages", text):
        return "template"
    return "vocab.txt" if vocab_txt.UNKNOWN.search(text) else ""
