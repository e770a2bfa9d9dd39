"""Merge lists: a line for each merge, with a space between its halves. With or without ids."""

import re
from dataclasses import replace
from itertools import islice
from operator import add

from bpelab.formats import bpe_pipeline, limits
from bpelab.formats.config import Config
from bpelab.formats.errors import Answers, ask, damaged, shown
from bpelab.formats.tokenizer_json import read_models
from bpelab.models.bpe import Bpe
from bpelab.stages.normalizers import LeadingSpace
from bpelab.text.byte_alphabet import CHARACTERS
from bpelab.tokenizer import Tokenizer

HEADER = "#version: 0.2"
MARKER = "</w>"
ALPHABETS = {
    "bytes": "the 256 bytes, numbered by value",
    "gpt2-bytes": "the 256 bytes, numbered as in GPT-2 and Hugging Face",
    "characters": "the characters that the merges use",
}
WORD_ENDS = {
    "none": "no marker",
    "separate": f"{MARKER} starts as a symbol of its own",
    "fused": f"{MARKER} starts joined to the last character",
}
# fastBPE adds each merge's count.
_LINE = re.compile(r"[ \t]*([^ \t]+)[ \t]+([^ \t]+)(?:[ \t]+[0-9]+)?[ \t]*")


def is_merge_list(content: object) -> bool:
    if not isinstance(content, str):
        return False
    lines = [line[0] for line in islice(re.finditer(r"[^\r\n \t][^\r\n]*", content), 3)]
    if lines and lines[0].startswith("#version"):
        return True
    if not lines or not all(map(_LINE.fullmatch, lines)):
        return False
    # "Not Found" is no merge list: a first merge begins with one character.
    return len(lines) == 3 or lines[0][1] in " \t"


def is_vocabulary(content: object) -> bool:
    """A vocab.json holds nothing but ids. So does a configuration that only sets a length."""
    if not isinstance(content, dict) or content.keys() == {"model_max_length"}:
        return False
    return set(map(type, content.values())) == {int}


def with_vocabulary(
    text: str, vocabulary: dict[str, object], name: str, config: Config, answers: Answers
) -> Tokenizer:
    """vocab.json and merges.txt."""
    halves, ids = _halves(text), read_models.vocabulary(vocabulary)
    in_bytes = "Ġ" in ids and set("".join(halves)) <= set(CHARACTERS)
    word_end = _word_end(halves, answers)
    unknown = None
    if not in_bytes:
        candidates = (config.named_tokens().get("unk_token"), "<unk>", "[UNK]")
        unknown = next((token for token in candidates if token in ids), None)
    model = _model(halves, ids, unknown, word_end)
    tokenizer = bpe_pipeline.build(name, model, bpe_pipeline.ask_split(answers), in_bytes)
    splitter = tokenizer.splitter
    if config.flag("add_prefix_space", False):
        splitter = replace(splitter, steps=(LeadingSpace(), *splitter.steps))
    notice = (
        "vocab.json and merges.txt name no normalizer and no start or end markers. "
        "If the model has a tokenizer.json, that is the surer file."
    )
    return replace(tokenizer, splitter=splitter, added=config.added(ids), notices=(notice,))


def alone(text: str, name: str, answers: Answers) -> Tokenizer:
    """Ids are given as training gives them: to the alphabet, the merges and the unknown token."""
    halves = _halves(text)
    prompt = "A merge list does not say which symbols it starts from. Which are they?"
    alphabet = ask(answers, "alphabet", prompt, ALPHABETS)
    split, word_end = bpe_pipeline.ask_split(answers), _word_end(halves, answers)
    made = list(map(add, halves[::2], halves[1::2]))
    letters = sorted(CHARACTERS) if alphabet == "gpt2-bytes" else list(CHARACTERS)
    unknown = None
    if alphabet == "characters":
        marker = "" if word_end == "none" else MARKER
        letters = sorted({letter for half in halves for letter in half.removesuffix(marker)})
        unknown = "[UNK]"
    spellings = list(letters)
    if word_end == "separate":
        spellings.append(MARKER)
    elif word_end == "fused":
        spellings += [letter + MARKER for letter in letters]
    spellings += made
    if unknown:
        spellings.append(unknown)
    ids = {spelling: token_id for token_id, spelling in enumerate(dict.fromkeys(spellings))}
    model = _model(halves, ids, unknown, word_end)
    notice = "A merge list holds no ids, so they were counted off: the alphabet, then the merges."
    if unknown:
        notice += " A character that no merge uses is unknown."
    tokenizer = bpe_pipeline.build(name, model, split, in_bytes=alphabet != "characters")
    return replace(tokenizer, notices=(notice,))


def _model(halves: list[str], ids: dict[str, int], unknown: str | None, word_end: str) -> Bpe:
    return Bpe(
        ids=ids,
        merges=read_models.merge_table(halves, ids),
        unknown=unknown,
        suffix="" if word_end == "none" else MARKER,
        separate_suffix=word_end == "separate",
    )


def _halves(text: str) -> list[str]:
    limits.require_at_most(text.count("\n") - 1, limits.MERGES, "merges")
    halves: list[str] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip(" \t") or (not halves and line.startswith("#version")):
            continue
        if not (merge := _LINE.fullmatch(line)):
            raise damaged(f"Line {number:,}, {shown(line)}, is not two tokens and a space")
        halves += merge.groups()
    return halves


def _word_end(halves: list[str], answers: Answers) -> str:
    """A marker shows as a half that no merge made. Text that spells </w> was made by one."""
    if answers.get("word_end") is not None:
        return ask(answers, "word_end", "", WORD_ENDS)
    first_symbols = set(halves) - set(map(add, halves[::2], halves[1::2]))
    if MARKER in first_symbols:
        return "separate"
    return "fused" if any(symbol.endswith(MARKER) for symbol in first_symbols) else "none"
