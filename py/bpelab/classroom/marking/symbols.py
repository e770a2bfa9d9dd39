"""Finds the symbols of a corpus that a student's writing stands for."""

import re
from itertools import product

from bpelab.classroom.marking.notation import WrittenMerge
from bpelab.models.model import WORD_END
from bpelab.text import byte_alphabet
from bpelab.training.bpe import BpeTrainer
from bpelab.training.pairs import Pair

MARKER = re.compile(r"(?i)(?:</?w>|</?eow>|<end>|_)\Z")
# These count only where the corpus does not hold the sign itself.
_OTHER_MARKER = re.compile(r"[▁·␣$]\Z")
_SPACE = re.compile(r"[·Ġ␣▁]|(?i:<space>|<sp>)")
_NEWLINE = re.compile(r"[Ċ↵]|\\n")
_BYTE = re.compile(r"<(?:0x)?([89a-fA-F][0-9a-fA-F])>")


class Symbols:
    def __init__(self, trainer: BpeTrainer) -> None:
        self._trainer = trainer
        self._ids = {spelling: token_id for token_id, spelling in enumerate(trainer.spellings)}
        self._letters = set("".join(trainer.words))
        # What else a symbol may be called: an id, with the bytes in their own order, or a new name.
        self._names = {
            str(byte): self._spell(bytes([byte]).decode(errors="surrogateescape"))
            for byte in range(256)
        }

    def pair(self, reading: WrittenMerge) -> Pair | None:
        """The pair that is meant, if the corpus holds it now."""
        counts = self._trainer.pairs.counts
        if len(reading.symbols) == 2:
            pairs = list(product(*map(self.ids, reading.symbols)))
        else:
            longest = max(map(len, self._ids), default=0)
            pairs = [
                (self._ids.get(whole[:cut], -1), self._ids.get(whole[cut:], -1))
                for whole in self._spellings(reading.symbols[0])
                for cut in range(1, min(len(whole), longest + 1))
            ]
            pairs.sort(key=lambda pair: -counts.get((pair[0], pair[1]), 0))
        return next(((left, right) for left, right in pairs if (left, right) in counts), None)

    def ids(self, written: str) -> list[int]:
        return [self._ids[each] for each in self._spellings(written) if each in self._ids]

    def is_spelled_in_corpus(self, written: str) -> bool:
        return self._letters.issuperset(_SPACE.sub("", MARKER.sub("", written)))

    def may_call(self, pair: Pair, result: str) -> bool:
        """A result is the two halves joined, or a new name such as Z."""
        joined = "".join(self._trainer.spellings[half] for half in pair)
        spellings = self._spellings(result)
        if joined in spellings or joined.removesuffix(WORD_END) in spellings:
            return True
        return result[0].isupper() and self._letters.isdisjoint(result)

    def merged(self, result: str | None) -> None:
        """Take note of the trainer's latest merge."""
        spellings = self._trainer.spellings
        self._ids[spellings[-1]] = len(spellings) - 1
        self._names[str(255 + len(self._trainer.merged))] = spellings[-1]
        if result:
            self._names[result] = spellings[-1]

    def _spellings(self, written: str) -> list[str]:
        """The plainest reading first. A word processor may have put in a capital."""
        named = [self._names[written]] if written in self._names else []
        plain = self._readings(written)
        lower = self._readings(written.lower()) if not self.is_spelled_in_corpus(written) else []
        return plain + named + lower if written.isdigit() else named + plain + lower

    def _readings(self, written: str) -> list[str]:
        cores = [(written, "")]
        if self._trainer.settings.word_end != "none":
            marked = MARKER.search(written) or _OTHER_MARKER.search(written)
            cores += [(written[: marked.start()], WORD_END)] if marked else []
        found = []
        for core, end in cores:
            unmarked = _NEWLINE.sub("\n", _SPACE.sub(" ", core))
            unmarked = _BYTE.sub(lambda byte: chr(0xDC00 + int(byte[1], 16)), unmarked)
            found += [
                self._spell(text) + end for text in (core, unmarked, unmarked.replace("_", " "))
            ]
            found.append(core + end)  # It may be in GPT-2's printable alphabet already.
        return found

    def _spell(self, text: str) -> str:
        if self._trainer.settings.alphabet == "characters":
            return text
        try:
            return byte_alphabet.spell(text.encode(errors="surrogateescape"))
        except UnicodeEncodeError:
            return ""
