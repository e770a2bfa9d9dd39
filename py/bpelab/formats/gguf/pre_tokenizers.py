"""How llama.cpp splits text for a byte-level BPE, by the name in `tokenizer.ggml.pre`.

A GGUF holds only that name. Each pattern cuts the pieces that the one before it has left. Where
llama.cpp only approximates a model's own pattern, so does this table. It follows build 9222.
"""

from typing import NamedTuple

from bpelab.formats.errors import shown, unsupported
from bpelab.stages.cuts import PATTERNS


class PreTokenizer(NamedTuple):
    patterns: tuple[str, ...]
    whole_words: bool = False  # llama.cpp calls this ignore_merges.
    adds_start: bool = False  # This holds unless the file says otherwise.
    notice: str = ""


_GPT2 = PATTERNS["gpt2"]
_CONTRACTION = "'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE])"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_DIGIT, _THREE_DIGITS = r"\p{N}", r"\p{N}{1,3}"
_BLOOM = r" ?[^(\s|.,!?…。，、।۔،)]+"


def _like_gpt4(number: str, letter: str = r"\p{L}") -> str:
    signs = rf" ?[^\s{letter}\p{{N}}]+[\r\n]*"
    return f"{_CONTRACTION}|{_LEAD}[{letter}]+|{number}|{signs}|{_SPACES}"


def _like_gpt4o(number: str, ending: str = "") -> str:
    """To llama.cpp, a letter beyond ASCII is of both cases, and a combining mark is no letter."""
    upper, lower = r"[^\P{L}a-z]", r"[^\P{L}A-Z]"
    words = f"{_LEAD}{upper}*{lower}+{ending}|{_LEAD}{upper}+{lower}*{ending}"
    return rf"{words}|{number}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{_SPACES}"


_APPROXIMATE = (
    "These are llama.cpp's ids. The model's own tokenizer can split differently at combining "
    "marks, as in Hindi or Thai, and at capitals other than A to Z."
)
_AS_LLAMA3 = (
    "These are llama.cpp's ids. It splits this model's text as Llama 3 does, and the model's own "
    "tokenizer.json or tekken.json can give others."
)
_UNNAMED = (
    "The file does not say how its model splits text, so llama.cpp's default is used. "
    "The model's own tokenizer may give other ids."
)
_DEEPSEEK_SCRIPTS = r"[[\u0800-\u9fa5\uac00-\ud7ff]&&\S]+"
# llama.cpp does not count ~ as a symbol.
_SIGN = r"[\p{P}\p{S}&&[^~]]"
_DEEPSEEK_V3 = (
    _THREE_DIGITS,
    r"[\u4e00-\u9fa5\u3040-\u30ff]+",
    rf"[!-/:-@\[-`{{-~][A-Za-z]+|[^\r\n\p{{L}}{_SIGN}]?[\p{{L}}\p{{M}}]+"
    rf"| ?{_SIGN}+[\r\n]*|{_SPACES}",
)
# DeepSeek lists the letters that have a case, where others write a property.
_DEEPSEEK_LETTERS = (
    r"A-Za-z\u00b5\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u01ba\u01bc-\u01bf\u01c4-\u0293\u0295-\u02af"
    r"\u0370-\u0373\u0376\u0377\u037b-\u037d\u037f\u0386\u0388-\u038a\u038c\u038e-\u03a1"
    r"\u03a3-\u03f5\u03f7-\u0481\u048a-\u052f\u0531-\u0556\u10a0-\u10c5\u13a0-\u13f5\u13f8-\u13fd"
    r"\u1c90-\u1cba\u1cbd-\u1cbf\u1d00-\u1d2b\u1d6b-\u1d77\u1d79-\u1d9a\u1e00-\u1f15\u1f18-\u1f1d"
    r"\u1f20-\u1f45\u1f48-\u1f4d\u1f50-\u1f57\u1f59\u1f5b\u1f5d\u1f5f-\u1f7d\u1f80-\u1fb4"
    r"\u1fb6-\u1fbc\u1fbe\u1fc2-\u1fc4\u1fc6-\u1fcc\u1fd0-\u1fd3\u1fd6-\u1fdb\u1fe0-\u1fec"
    r"\u1ff2-\u1ff4\u1ff6-\u1ffc\u2102\u2107\u210a-\u2113\u2115\u2119-\u211d\u2124\u2126\u2128"
    r"\u212a-\u212d\u212f-\u2134\u2139\u213c-\u213f\u2145-\u2149\u214e\u2183\u2184\u2c00-\u2c7b"
    r"\u2c7e-\u2ce4\u2ceb-\u2cee\u2cf2\u2cf3\ua640-\ua66d\ua680-\ua69b\ua722-\ua76f\ua771-\ua787"
    r"\ua78b-\ua78e\uab70-\uabbf\ufb00-\ufb06\ufb13-\ufb17\uff21-\uff3a\uff41-\uff5a"
    r"\x{10400}-\x{1044f}\x{104b0}-\x{104d3}\x{104d8}-\x{104fb}\x{10c80}-\x{10cb2}"
    r"\x{10cc0}-\x{10cf2}\x{118a0}-\x{118df}\x{1e900}-\x{1e943}"
)
_DEEPSEEK_LLM = (
    r"[\r\n]",
    rf"\s?[{_DEEPSEEK_LETTERS}]+",
    r"\s?[!-/:-~\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3001\u3002]+",
    r"\s+\z",
    _DEEPSEEK_SCRIPTS,
    r"\p{N}+",
)
_DEEPSEEK_CODER = (r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_SCRIPTS, _DIGIT)
_LLAMA3 = (_like_gpt4(_THREE_DIGITS),)

_FAMILIES = {
    "default": PreTokenizer((r"[\p{P}$+<=>^~|]+", _GPT2, r"\p{N}+", "[0-9]{3}"), notice=_UNNAMED),
    "gpt-2 phi-2 olmo mpt jais trillion exaone4 gigachat mellum a.x-4.0 granite-docling "
    "modern-bert roberta-bpe jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code": (
        PreTokenizer((_GPT2,))
    ),
    "starcoder smollm command-r refact codeshell exaone minerva-7b": PreTokenizer((_DIGIT, _GPT2)),
    "falcon": PreTokenizer((r"[\p{P}$+<=>^~|`]+", _GPT2, "[0-9]{3}")),
    "llama-bpe llama3 llama-v3 falcon3 falcon-h1 lfm2 midm-2.0 jina-v5-nano": PreTokenizer(
        _LLAMA3, whole_words=True, adds_start=True
    ),
    "pixtral": PreTokenizer(_LLAMA3, whole_words=True, adds_start=True, notice=_AS_LLAMA3),
    "dbrx smaug-bpe chatglm-bpe glm4": PreTokenizer(_LLAMA3),
    "qwen2 deepseek-r1-qwen stablelm2 hunyuan megrez kormo solar-open grok-2 "
    "bailingmoe bailingmoe2 llada-moe": PreTokenizer((_like_gpt4(_DIGIT),)),
    "qwen35": PreTokenizer((_like_gpt4(_DIGIT, r"\p{L}\p{M}"),)),
    "seed-coder": PreTokenizer(
        (rf"{_CONTRACTION}|{_LEAD}\p{{L}}+|{_DIGIT}| ?[^\s\p{{L}}\p{{N}}]+|{_SPACES}",)
    ),
    "gpt-4o llama4 kanana2 minimax-m2": PreTokenizer(
        (_like_gpt4o(_THREE_DIGITS, f"(?:{_CONTRACTION})?"),), notice=_APPROXIMATE
    ),
    "tekken": PreTokenizer(
        (_like_gpt4o(_DIGIT),), whole_words=True, adds_start=True, notice=_APPROXIMATE
    ),
    "deepseek-llm": PreTokenizer(_DEEPSEEK_LLM),
    "deepseek-coder": PreTokenizer(_DEEPSEEK_CODER),
    "deepseek-v3 hunyuan-dense joyai-llm": PreTokenizer(_DEEPSEEK_V3),
    "bloom poro-chat gpt3-finnish": PreTokenizer((_BLOOM,)),
    "viking": PreTokenizer((_BLOOM, _DIGIT)),
}
BY_NAME = {name: family for names, family in _FAMILIES.items() for name in names.split()}


def find(name: str) -> PreTokenizer:
    if name not in BY_NAME:
        raise unsupported(f"The GGUF pre-tokenizer {shown(name)}")
    return BY_NAME[name]
