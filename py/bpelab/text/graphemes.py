"""Cuts a text into what a reader sees as single characters."""

from collections.abc import Sequence

from bpelab.text.pattern import built_in

_L, _V, _T, _LV, _LVT = (rf"\p{{grapheme:{kind}}}" for kind in ("L", "V", "T", "LV", "LVT"))
_CORES = (
    f"{_L}*(?:{_V}+|{_LV}{_V}*|{_LVT}){_T}*|{_L}+|{_T}+",
    r"\p{grapheme:Regional_Indicator}{2}",
    r"\p{hf:Pictograph}(?:\p{hf:Extend}*\u200d\p{hf:Pictograph})*",
    r"\p{hf:Consonant}(?:(?=\p{hf:Linking}*?\p{hf:Linker})\p{hf:Linking}*\p{hf:Consonant})*",
    r"\P{hf:Control}",
)
# Unicode's extended grapheme cluster.
_GRAPHEME = rf"\r\n|\p{{hf:Control}}|\p{{hf:Prepend}}*(?:{'|'.join(_CORES)})\p{{hf:Extending}}*"


def graphemes(text: str) -> Sequence[str]:
    return text if text.isascii() and "\r" not in text else built_in(_GRAPHEME).tile(text) or ()
