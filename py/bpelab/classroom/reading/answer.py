"""Reads a whole answer, line by line.

A line is passed over only if it cannot hold a merge. Otherwise the step after it would be blamed.

>>> [line.kind for line in read("Tuesday Group\\ne s\\nes t, I think, or s t", "newest widest")]
['passed over', 'merges', 'unreadable']
"""

import re
from itertools import pairwise

from bpelab.classroom.reading import tables, words
from bpelab.classroom.reading.atoms import atoms_of
from bpelab.classroom.reading.counts import read_numbers, settle_bare_numbers
from bpelab.classroom.reading.grammar import label_end, merges_in
from bpelab.classroom.reading.known import Known, alike, without_marker
from bpelab.classroom.reading.merge import Line, LineKind, UnreadableError, WrittenMerge
from bpelab.training.corpus import Corpus

_ADVICE = "Write its two symbols, such as: e s. Put quotes around any that is punctuation."
_DECORATION = re.compile(r"```\w*|sep=.|\[(?:.|\\u\w{4})\] \d{1,3}|[-=_|:+*\s\[\]{}(),;\"\x1a]*")
_LITERAL_PAIRS = [
    re.compile(rf"({label})(\S+){joint}(\S+)(?:\s+\(?(\d{{1,18}})\)?)?")
    for label in (r"\d{1,9}[.):]\s+", "")
    for joint in (r"\s\+\s", r"\s+")
]
# minbpe's .vocab file lists the bytes, and then the merges. It spoils a part of a character.
_VOCAB_ROW = re.compile(r"\[([^\ufffd]{1,200}?)\]\[([^\ufffd]{1,200}?)\] -> \[(\1\2)\] \d+")
_LETTERS = re.compile(r"(?:</?w>|\w)+")
_NAME = re.compile(r"[-–—~\s]*(?:[^\W\d_][\w'’-]*[.,]?(?:\s+|\Z)){2,6}")


def numbered_lines(answer: str) -> list[tuple[int, str]]:
    return list(enumerate(re.split(r"\r\n?|\n", answer.removeprefix("\ufeff")), 1))


def read(answer: str, corpus: Corpus) -> list[Line]:
    """Every line but for blank ones and rules."""
    reader = _Reader(Known(corpus))
    texts = numbered_lines(answer)
    header = _program_header([text.strip() for _, text in texts])
    reader.is_merges_file = header > 0
    for number, text in texts[header:]:
        if text.strip():
            reader.take(number, text)
    reader.keep_one_merge_for_each_label()
    settle_bare_numbers(reader.lines)
    return reader.lines


def _program_header(texts: list[str]) -> int:
    """How many lines open a merges.txt, or minbpe's model with its pattern and special tokens."""
    if texts[0] == "minbpe v1" and len(texts) > 2 and re.fullmatch(r"\d{1,9}", texts[2], re.ASCII):
        return 3 + int(texts[2])
    return int(texts[0].startswith("#version"))


class _Reader:
    def __init__(self, known: Known) -> None:
        self.lines: list[Line] = []
        self.is_merges_file = False
        self._known = known
        self._table: tables.Table | None = None
        # For each label, the line that it is on, and the merges from there to the next label.
        self._labelled: list[tuple[Line, list[tuple[Line, WrittenMerge]]]] = []

    def take(self, number: int, text: str) -> None:
        line = Line(number, text.strip(), "merges")
        try:
            line.merges = self._merges(text)
            if not line.merges:
                if _DECORATION.fullmatch(line.text):
                    return
                if not self._continues_step(line):
                    line.kind = self._kind_without_merge(line.text)
                    line.advice = _ADVICE
        except UnreadableError as error:
            line.kind, line.advice = "unreadable", str(error)
        if line.kind == "unreadable" and self._labelled and not self._labelled[-1][1]:
            self._labelled.pop()  # This line is at fault, and not the label above it.
        for merge in line.merges:
            if merge.is_numbered:
                self._labelled.append((line, []))
            if self._labelled:
                self._labelled[-1][1].append((line, merge))
        self.lines.append(line)

    def _merges(self, raw: str) -> list[WrittenMerge]:
        text, known = raw.strip(), self._known
        if listed := _VOCAB_ROW.fullmatch(text):
            known.add(merge := WrittenMerge((listed[1], listed[2]), listed[3]))
            return [merge]
        literal = self._literal_pairs(text)
        for merge in literal:
            is_plain = all(map(str.isalpha, merge.symbols))
            is_made = all(map(known.is_symbol, merge.symbols))
            if self.is_merges_file or (is_made and (is_plain or known.occurs(merge.joined))):
                known.add(merge)
                return [merge]
        if self._table and (row := self._table.row(raw)) and (merges := self._from_row(row)):
            return merges
        if self._is_aside(text):
            return []
        if merges := merges_in(_without_cell_quotes(text), known):
            return merges
        for merge in literal:
            if all(known.is_symbol(half) and known.occurs(half) for half in merge.symbols):
                known.add(merge)
                return [merge]
        return []

    def _literal_pairs(self, text: str) -> list[WrittenMerge]:
        """In a merges file no sign is notation: `( +` is a pair."""
        return [
            WrittenMerge(
                (found[2], found[3]),
                bare_numbers=[int(found[4])] if found[4] else [],
                is_numbered=bool(found[1]),
            )
            for shape in _LITERAL_PAIRS
            if (found := shape.fullmatch(text))
        ]

    def _from_row(self, row: dict[str, str]) -> list[WrittenMerge]:
        known = self._known
        if row.get("left") and row.get("right"):
            halves = tuple(map(_unquoted, (row["left"], row["right"])))
            if not any(map(known.is_symbol, halves)) and not known.occurs("".join(halves)):
                return []
            merges = [WrittenMerge(halves)]
            known.add(merges[0])
        else:
            merges = self._merges_in_cell(row.get("pair", "").strip())
        if len(merges) == 1:
            result = _unquoted(row.get("result", "").strip())
            if result and (not result.isdigit() or result == merges[0].joined):
                merges[0].result = result
                known.add_name(result)
            read_numbers(merges[0], atoms_of(f"count {row.get('count', '')}"), known)
        return merges

    def _merges_in_cell(self, cell: str) -> list[WrittenMerge]:
        table, self._table = self._table, None
        try:
            return self._merges(cell) if cell.count("(") == cell.count(")") else []
        finally:
            self._table = table

    def _is_aside(self, text: str) -> bool:
        """Whether it is plainly a header, a comment, a note, a name or the state of the corpus."""
        if table := tables.header(text):
            self._table = table
            return True
        if re.match(r"(?:#+|//|%) ", text):
            return not re.match(r"(?i)#+ (?:step|merge) \d", text)
        return self._is_note(text) or self._is_name(text) or self._is_corpus_state(text)

    def _is_note(self, text: str) -> bool:
        heading = re.match(r"[-*\s(]*([A-Za-z]{2,}(?: [A-Za-z]+){0,3})[\d\s*]*:(.*)", text)
        if not heading or words.NOTES.isdisjoint(heading[1].lower().split()):
            return False
        if re.search(r"(?i)\b(?:merge|pick|choose|chose|take)\b", heading[2]):
            return not self._may_hold_merge(heading[2])
        return True

    def _is_name(self, text: str) -> bool:
        if not _NAME.fullmatch(text):
            return False
        parts = _LETTERS.findall(text)
        return all(part[0].isupper() and part[0] not in "ĠĊ" for part in parts) and any(
            part.istitle() and not self._known.is_symbol(part) and part.lower() not in words.LEADING
            for part in parts
        )

    def _is_corpus_state(self, text: str) -> bool:
        """Such as `l o w _ 5, l o w e r _ 2`, or a row of the corpus's table."""
        entries = [_LETTERS.findall(entry) for entry in re.split(r"[,;\d]+", text)]
        entries = [[part for part in entry if part != "x"] for entry in entries if entry]
        if re.search(r"[+→>=]", re.sub("</?w>", "", text)) or not any(entries):
            return False
        known = self._known
        if not all(known.is_corpus_word("".join(entry)) for entry in entries if entry):
            return False
        first = next(filter(None, entries))
        if len(first) == 1:
            return known.is_mention(first[0]) and not known.is_joinable(first[0])
        is_pair_and_result = len(first) == 3 and alike(first[0] + first[1]) == alike(first[2])
        return len(first) > 2 and not is_pair_and_result

    def _continues_step(self, line: Line) -> bool:
        """A step may be spread over lines: its label alone, then its pair, then its count."""
        atoms = atoms_of(line.text.lstrip("#*-| "))
        end = label_end(atoms, 0)
        if end is not None and all(atom.kind == "sign" for atom in atoms[end:]):
            line.kind = "passed over"
            self._labelled.append((line, []))
            return True
        last = self.lines[-1].merges[-1] if self.lines and self.lines[-1].merges else None
        is_count = bool(atoms) and atoms[0].is_word_in(words.BEFORE_COUNT - {"counts"})
        if last and last.count is None and is_count and not self._may_hold_merge(line.text):
            read_numbers(last, atoms, self._known)
            return last.count is not None
        return False

    def _kind_without_merge(self, text: str) -> LineKind:
        if self._is_aside(text):
            return "passed over"
        atoms = atoms_of(text)
        if len(atoms) == 1 and atoms[0].kind == "group" and self._known.steps:
            is_remark = any(atom.is_word_in(words.ENGLISH) for atom in atoms[0].inside)
            return "passed over" if is_remark else "unreadable"
        if self._may_hold_merge(text) or not _LETTERS.search(text):
            return "unreadable"
        said = [atom for atom in atoms if atom.kind == "word"]
        is_heading = text.endswith(":") or all(
            atom.is_word_in(words.LEADING | words.BEFORE_COUNT)
            or (atom.text.istitle() and not self._known.is_symbol(atom.text))
            for atom in said
        )
        if label_end(atoms, 0) is not None:
            return "passed over" if text.endswith(":") else "unreadable"
        is_before_merges = not self._known.steps and all(
            line.kind != "unreadable" for line in self.lines[-1:]
        )
        is_empty_row = (
            self._table is not None and not said and bool(re.fullmatch(r"\W*\d+\W*", text))
        )
        return (
            "passed over"
            if is_before_merges or (said and is_heading) or is_empty_row
            else "unreadable"
        )

    def _may_hold_merge(self, text: str) -> bool:
        known, parts = self._known, _LETTERS.findall(text)[:200]
        if len(parts) == 1:
            return not parts[0].istitle() and known.is_joinable(parts[0]) and known.occurs(parts[0])
        return any(
            known.is_symbol(left)
            and known.is_symbol(right)
            and not right.isupper()
            and (known.occurs(left + right) or (len(left) > 1 and (left + right).isdigit()))
            for left, right in pairwise(part for part in parts if part not in ("and", "with"))
        )

    def keep_one_merge_for_each_label(self) -> None:
        """Where steps are numbered, further pairs under one number may be the student's working."""
        if len(self._labelled) < 2:
            return
        last = max((at for at, (_, found) in enumerate(self._labelled) if found), default=0)
        for label, found in self._labelled[: last + 1]:
            if not found and label.kind == "passed over":
                label.kind, label.advice = (
                    "unreadable",
                    "This step is blank, but a later one is not.",
                )
            elif len({alike(without_marker(merge.joined)) for _, merge in found}) > 1:
                for line, _ in found:
                    line.kind = "unreadable"
                    line.advice = "Its step has more than one pair. Give each merge a number."
            else:
                for line, again in found[1:]:
                    first = found[0][1]
                    first.result = first.result or again.result
                    first.count = again.count if first.count is None else first.count
                    line.merges = [merge for merge in line.merges if merge is not again]


def _without_cell_quotes(text: str) -> str:
    """A spreadsheet quotes its cells. A numbered row is read as if it had not."""
    numbered = re.match(r'"?\d+"?([,;\t])(?=.*")', text)
    if not numbered:
        return text
    cells = filter(None, tables.cells_of(text, numbered[1]))
    return " | ".join(cell if _LETTERS.search(cell) else repr(cell) for cell in cells)


def _unquoted(cell: str) -> str:
    atoms = atoms_of(cell)
    return atoms[0].text if len(atoms) == 1 and atoms[0].kind == "quoted" else cell
