"""The grammar of a line.

    line  = merge, perhaps followed by more in the same style or with labels of their own
    merge = [label] [words] [result "="] pair [result] [count] [remarks]
    label = "3." | "3)" | "(3)" | "c)" | "Step 3:" | "3rd" | "#3"

>>> from bpelab.classroom.reading.known import Known
>>> line = "1. (e, s) -> es, 9 times (tied with s+t); 2. es+t"
>>> [(m.symbols, m.result, m.count) for m in merges_in(line, Known("newest"))]
[(('e', 's'), 'es', 9), (('es', 't'), None, None)]
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from bpelab.classroom.reading import words
from bpelab.classroom.reading.atoms import END, Atom, atoms_of
from bpelab.classroom.reading.counts import read_numbers
from bpelab.classroom.reading.known import Known, alike, without_marker
from bpelab.classroom.reading.merge import UnreadableError, WrittenMerge
from bpelab.classroom.reading.pairs import FoundPair, halves_of, pair_at, token_at

MOST_AROUND = 80  # So many atoms may stand before a pair, and after it.

_SEVERAL = "It names more than one pair. Write one merge, and put any remark in brackets."
_STRAY = "It has more than two symbols. Write the pair, then → and the token that it makes."
_LETTER = re.compile(r"(?i)[a-z]|[ivx]{1,4}")
_RESULT = Atom("sign", "@", " @")  # This takes a result's place among the atoms.


def merges_in(line: str, known: Known) -> list[WrittenMerge]:
    """The merges on a line, which are added to `known`. There are none if it states no pair."""
    return _Parser(list(_without_lists(atoms_of(line), known)), known).merges()


def label_end(atoms: Sequence[Atom], at: int) -> int | None:
    """Where a step's label ends, if one begins here."""
    first, second, third = [*atoms[at : at + 3], END, END, END][:3]
    if first.kind == "group":
        inside = first.inside[0] if len(first.inside) == 1 else END
        return at + 1 if inside.kind == "number" or _is_letter(inside) else None
    if (first.is_word_in(words.STEP) or first.is_sign("#")) and second.kind == "number":
        if third.is_sign("/"):  # merge 1/20
            return at + 4
        return None if third.is_sign("+") else at + 2
    if first.kind == "number" and not first.text.isdigit():
        return at + 1
    is_closed = second.is_sign(".:)") and not third.source[:1].isdigit()
    if is_closed and (first.kind == "number" or (_is_letter(first) and second.text != ":")):
        return at + 2
    return None


class _Parser:
    def __init__(self, atoms: list[Atom], known: Known) -> None:
        self._atoms = atoms
        self._known = known
        self._at = 0
        self._has_prose = False

    def merges(self) -> list[WrittenMerge]:
        merges: list[WrittenMerge] = []
        while self._at < len(self._atoms) and (merge := self._merge(is_first=not merges)):
            merges.append(merge)
        if merges and self._at < len(self._atoms):
            raise UnreadableError("One of its steps has no pair. Write one merge on each line.")
        if self._has_prose and not all(merge.is_numbered for merge in merges[1:]):
            raise UnreadableError(_SEVERAL)
        return merges

    def _atom(self, at: int) -> Atom:
        return self._atoms[at] if 0 <= at < len(self._atoms) else END

    def _merge(self, is_first: bool) -> WrittenMerge | None:
        is_numbered = self._skip_label(is_first)
        start = self._at
        for at in range(start, min(start + MOST_AROUND, len(self._atoms))):
            result, found = self._pair_with_name(at)
            if found and self._is_stated(self._atoms[start:at], found, is_numbered):
                break
        else:
            return None
        merge = WrittenMerge(found.symbols, result, is_numbered=is_numbered)
        self._known.add(merge)
        self._at = found.end
        read_numbers(merge, self._atoms[start:at], self._known)
        merge.bare_numbers.clear()
        read_numbers(merge, self._after_pair(merge, found), self._known)
        if merge.result:
            self._known.add_name(merge.result)
        return merge

    def _skip_label(self, is_first: bool) -> bool:
        while self._atom(self._at).is_sign("-–—•*|,;") or self._atom(self._at).text[:2] == "##":
            self._at += 1
        end = label_end(self._atoms, self._at)
        if end is None and is_first:
            end = self._bare_label_end()
        self._at = self._at if end is None else end
        return end is not None

    def _bare_label_end(self) -> int | None:
        """In `3 e s` the number counts the steps, and in `256 97` it is an id."""
        number, end = self._atom(self._at), self._at + 1
        if number.kind != "number" or self._atom(end).is_sign("+"):
            return None
        is_ordinal = int(number.text) - self._known.steps in (0, 1)
        end += self._atom(end).is_sign(",;|")
        if self._atom(end).kind == "number":
            has_pair_after = pair_at(self._atoms, end, self._known)
            return end if is_ordinal and has_pair_after else None
        return end if is_ordinal or not self._known.is_symbol(number.text) else None

    def _pair_with_name(self, at: int) -> tuple[str | None, FoundPair | None]:
        """The token may come first, as in `es = e + s`, `es (e+s)` and `Z = aa`."""
        name, sign, known = self._atom(at), self._atom(at + 1), self._known
        is_new_name = _is_name(name.text) and sign.kind == "arrow"
        if name.kind in ("word", "quoted"):
            is_linked = sign.kind == "arrow" or sign.is_sign(":") or sign.text == "from"
            found = pair_at(self._atoms, at + 1 + is_linked, known)
            if not found and is_new_name:
                found = token_at(self._atoms, at + 2, known)
            if found and (is_linked or sign.kind == "group"):
                is_its_pair = alike("".join(found.symbols)) == alike(name.text)
                is_token = token_at(self._atoms, at, known) and not name.is_word_in(words.ENGLISH)
                is_likely = is_new_name or (is_token and not found.is_plain)
                if is_its_pair or (is_likely and not self._is_aside(found)):
                    return name.text, found
        return None, self._pair_or_token(at)

    def _pair_or_token(self, at: int) -> FoundPair | None:
        known = self._known
        pair, token = pair_at(self._atoms, at, known), token_at(self._atoms, at, known)
        if not pair or not token or pair.style in ("+", "within"):
            return pair or token
        if known.is_symbol(pair.symbols[0]):
            return pair
        # The first was never made, so this may be `es 9`, or a list of tokens such as `es, est`.
        second = pair.symbols[1]
        is_list = not known.has_seen_pair and not known.is_symbol(second)
        return token if is_list or second.isdigit() else pair

    def _is_aside(self, found: FoundPair) -> bool:
        """Such as `(lower, lowest)` or `6 + 3`."""
        return any(
            self._known.is_mention(half) or (half.isdigit() and not self._known.is_symbol(half))
            for half in found.symbols
        )

    def _is_stated(self, before: list[Atom], found: FoundPair, is_numbered: bool) -> bool:
        """Whether a pair after these atoms is the step, and not some words of a sentence."""
        if any(atom.is_word_in(words.COMPARING | words.TYING) for atom in before):
            return False
        said = [atom for atom in before if atom.kind in ("word", "quoted")]
        is_sentence = not all(atom.is_word_in(words.LEADING) for atom in said)
        around = (*said, *self._atoms[found.end : found.end + 4])
        is_chosen = any(atom.is_word_in(words.CHOOSING) for atom in around)
        if is_sentence and not (is_chosen or is_numbered):
            return False
        if not found.is_plain:
            return not (before and before[-1].is_sign("+"))
        if is_sentence:
            is_led = before[-1].is_word_in(words.LEADING) or before[-1].is_sign(":")
            is_clear = len(found.symbols) == 2 and all(map(self._known.is_symbol, found.symbols))
            return is_chosen and is_led and is_clear
        if any(atom.kind == "number" for atom in before):
            return False
        return self._may_follow(found)

    def _may_follow(self, found: FoundPair) -> bool:
        """Where a plain pair is in doubt, a further word shows it to be part of a sentence."""
        following = self._atom(found.end)
        is_english = any(half.lower() in words.LEADING | {"i", "a"} for half in found.symbols)
        is_clear = len(found.symbols) == 2 and all(map(self._known.is_symbol, found.symbols))
        if is_english and (later := pair_at(self._atoms, found.end, self._known)):
            return is_clear and later.style == found.style
        if is_clear or following.kind != "word":
            return True
        if is_english:
            return following.is_word_in(words.GIVING | words.BEFORE_COUNT)
        return following.is_word_in(words.TRAILING) or self._known.is_spellable(following.text)

    def _after_pair(self, merge: WrittenMerge, pair: FoundPair) -> list[Atom]:
        """Take the result, and return the rest of what belongs to this merge."""
        rest: list[Atom] = []
        is_prose = is_comparing = expects_result = False
        while (atom := self._atom(self._at)) is not END:
            if self._starts_corpus_state():
                is_prose = is_comparing = True
            if self._starts_labelled_merge() or (not is_prose and self._starts_merge(pair)):
                break
            if len(rest) > MOST_AROUND:
                raise UnreadableError(_SEVERAL)
            is_comparing |= atom.is_word_in(words.TYING | words.COMPARING)
            if not is_comparing:
                self._require_no_other_pair(merge)
            if not is_comparing and self._is_result(merge, atom, expects_result):
                merge.result, atom, expects_result = atom.text, _RESULT, False
            elif atom.kind in ("word", "quoted"):
                if atom.is_word_in(words.DOUBTING) and not is_comparing:
                    raise UnreadableError(_SEVERAL)
                if not is_prose:
                    self._require_no_stray(merge, atom)
                is_prose |= not atom.is_word_in(words.TRAILING | words.BEFORE_COUNT | {"x", "a"})
                expects_result = atom.is_word_in(words.GIVING) or (
                    expects_result and atom.is_word_in(words.FILLING)
                )
            else:
                is_key = atom.is_sign(":") and self._atom(self._at + 1).kind == "quoted"
                expects_result = (
                    atom.kind == "arrow" or is_key or (expects_result and atom.is_sign("*"))
                )
            rest.append(atom)
            self._at += 1
        self._has_prose |= is_prose
        return rest

    def _starts_corpus_state(self) -> bool:
        """A step may go on to show the words as they now stand: `l o w _, n e w es t _`."""
        symbols = []
        for atom in takewhile(
            lambda atom: atom.kind == "word", self._atoms[self._at : self._at + 30]
        ):
            symbols.append(atom.text)
            if without_marker(atom.text) != atom.text:
                break
        return len(symbols) > 2 and self._known.is_corpus_word("".join(symbols))

    def _starts_labelled_merge(self) -> bool:
        """`9.` may end a sentence and `(9)` may be a count, so a pair must come after a label."""
        end = label_end(self._atoms, self._at)
        if end is None or self._atom(self._at).kind == "group":
            return False
        label = self._atom(self._at)
        if label.kind == "number" and int(re.sub(r"\D", "", label.text)) > self._known.steps + 1:
            return False
        while self._atom(end).is_sign(":.)") or (
            self._atom(end).is_word_in(words.LEADING) and not self._pair_or_token(end)
        ):
            end += 1
        return self._pair_or_token(end) is not None

    def _starts_merge(self, last: FoundPair) -> bool:
        """Whether another merge, in the style of the last, begins here."""
        at, before = self._at, self._atom(self._at - 1)
        found = token_at(self._atoms, at, self._known) if last.style == "token" else None
        found = found or pair_at(self._atoms, at, self._known)
        if not found or (found.style, found.is_plain) != (last.style, last.is_plain):
            return False
        if before.kind == "arrow" and self._atom(found.end).kind not in ("arrow", "end"):
            return False
        if found.style == "token":
            return not self._known.is_symbol(found.symbols[0]) and not self._is_remark(found)
        is_in_digits = any(map(str.isdigit, found.symbols)) and self._atom(at).kind != "group"
        if is_in_digits and not (
            any(map(str.isdigit, last.symbols)) or self._atom(at).kind == "quoted"
        ):
            return False
        if found.is_plain and before.text == found.style:  # This is the next cell of one row.
            return False
        is_repeat = found.style == " " and found.symbols[0] == found.symbols[1] == "".join(
            last.symbols
        )
        if is_repeat and self._atom(found.end).kind == "word":
            return False
        return not self._is_remark(found) and any(map(self._known.is_symbol, found.symbols))

    def _is_remark(self, found: FoundPair) -> bool:
        if found.style == "token":
            return not self._known.is_joinable(found.symbols[0]) and self._is_aside(found)
        is_english = any(
            half.lower() in words.ENGLISH and not self._known.is_symbol(half)
            for half in found.symbols
        )
        is_two_words = all(
            len(half) > 1 and self._known.is_corpus_word(half) for half in found.symbols
        ) and not self._known.occurs("".join(found.symbols))
        return self._is_aside(found) or is_two_words or (found.is_plain and is_english)

    def _is_result(self, merge: WrittenMerge, atom: Atom, is_expected: bool) -> bool:
        if merge.result or atom.kind not in ("word", "quoted", "number"):
            return False
        joined = alike(without_marker(merge.joined))
        if alike(without_marker(atom.text)) == joined:
            return True
        if not is_expected or atom.kind == "number":
            return False
        if _is_name(atom.text):
            return True
        if len(merge.symbols) == 1:
            return False
        if atom.kind == "quoted":
            return True
        is_close = len(without_marker(atom.text)) <= len(joined) + 1 or self._known.occurs(
            atom.text
        )
        return is_close and not atom.is_word_in(words.ENGLISH | words.BEFORE_COUNT | {"a", "x"})

    def _require_no_other_pair(self, merge: WrittenMerge) -> None:
        if self._atom(self._at).kind in ("group", "number"):
            return
        other = pair_at(self._atoms, self._at, self._known)
        if other and other.symbols != merge.symbols and not other.is_plain:
            is_result = alike(other.symbols[0]) == alike(merge.joined) and other.style != "+"
            if not is_result and not self._is_aside(other):
                raise UnreadableError(_SEVERAL)

    def _require_no_stray(self, merge: WrittenMerge, atom: Atom) -> None:
        following = self._atom(self._at + 1)
        is_notation = len(atom.text) == 1 and atom.text in "xnfca" and following is not END
        if is_notation or atom.is_word_in(words.ENGLISH) or self._known.is_mention(atom.text):
            return
        is_jumbled = sorted(alike(atom.text)) == sorted(alike(merge.joined))
        is_symbol = self._known.is_symbol(atom.text) and self._known.occurs(atom.text)
        if (is_symbol and alike(atom.text) != alike(merge.joined)) or (
            is_jumbled and not merge.result
        ):
            raise UnreadableError(_STRAY)


def _without_lists(atoms: Sequence[Atom], known: Known | None) -> Iterator[Atom]:
    """A program's list or dict is opened, so that its pairs stand side by side.

    Only the outermost can be a list of strings such as "e s", and only there is `known` up to date.
    """
    for atom in atoms:
        first = atom.inside[0] if atom.inside else END
        holds_pairs = known is not None and halves_of(first, known) is not None
        if first.kind == "group" or (first.kind == "quoted" and (holds_pairs or atom.inside[4:])):
            yield from _without_lists(atom.inside, None)
            yield Atom("sign", ";", ";")
        else:
            yield atom


def _is_letter(atom: Atom) -> bool:
    return atom.kind == "word" and bool(_LETTER.fullmatch(atom.text))


def _is_name(text: str) -> bool:
    """Books call a new token Z, or X1."""
    return bool(re.fullmatch(r"[A-Z]\d*", text))
