"""The pipeline around a BPE table that comes without one: ranks, merges or a vocab.json."""

from bpelab.formats.errors import Answers, ask
from bpelab.models.bpe import Bpe
from bpelab.stages import cuts, decoders
from bpelab.stages.splitter import Splitter
from bpelab.stages.steps import Cut
from bpelab.text.pattern import built_in
from bpelab.tokenizer import Tokenizer

SPLITS = {
    "gpt2": "as GPT-2 and RoBERTa do",
    "cl100k": "as GPT-4 does",
    "o200k": "as GPT-4o does",
    "llama3": "as Llama 3 does",
    "whitespace": "at whitespace",
    "none": "not at all",
}
_LLAMA3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def ask_split(answers: Answers) -> str:
    prompt = "The file does not say how text is split into words. How should it be?"
    return ask(answers, "split", prompt, SPLITS)


def build(name: str, model: Bpe, split: str, in_bytes: bool = True) -> Tokenizer:
    steps: tuple[Cut, ...] = cuts.named(split)
    if split == "llama3":
        steps = (cuts.Split(built_in(_LLAMA3)),)
    splitter = Splitter(steps, in_bytes)
    decoder: list[decoders.Decoder] = []
    if model.suffix:
        # Only the split at whitespace loses the spaces, so only it needs them put back.
        space = splitter.spell(" ") if split == "whitespace" else ""
        decoder.append(decoders.WordEnds(model.suffix, space))
    if in_bytes:
        decoder.append(decoders.FromBytes())
    return Tokenizer(name=name, model=model, splitter=splitter, decoder=tuple(decoder))
