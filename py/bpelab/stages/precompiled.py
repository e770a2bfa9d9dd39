"""SentencePiece's normalization rules as `tokenizers` applies them, which is by grapheme."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from bpelab.stages.steps import ByUnit
from bpelab.text.charsmap import Rules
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


@dataclass(frozen=True)
class Precompiled(ByUnit):
    title = "apply the model's own character rules"
    anchor = "shifted"

    blob: bytes

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.blob)

    def units(self, text: str) -> Iterable[str]:
        return text if text.isascii() and "\r" not in text else built_in(_GRAPHEME).tile(text) or ()

    def convert(self, unit: str) -> str:
        """The shortest rule that fits the start of a small grapheme replaces all of it."""
        if len(unit.encode()) < 6 and (match := next(self.rules.matches(unit), None)):
            return match[1]
        return unit if len(unit) == 1 else "".join(map(self.convert, unit))
