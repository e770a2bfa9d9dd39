"""Reads merges as people write them by hand.

Much of it is ambiguous: in `1 2 3`, is 1 a step's number or a symbol? So each merge comes as a
list of readings, the likeliest first, and the corpus settles the matter.

>>> [[each[0].symbols for each in line.merges] for line in read("1. (e, s) -> es; 2. es+t")]
[[('e', 's'), ('es', 't')]]
"""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

LONGEST_MERGE = 40  # atoms

_FILLER = """step steps merge merges merged merging pair pairs iteration iter round rule rules
    count counts freq frequency occurrences occurs appears seen times time new token symbol result
    id rank and with most frequent best answer homework exercise no bpe my the is in order of x n
    left right first second third tie tied"""
_FILLERS = frozenset(_FILLER.split())
_ATOM = re.compile(
    r"""
      (?P<quoted>\bb?'(?:[^'\\]|\\.)+'(?!\w)|(?<!\w)'(?:[^'\\]|\\.)+'(?!\w)
        |(?<!\w)b?"(?:[^"\\]|\\.)+"|[‘’][^‘’]+[‘’]|[“„”][^“„”]+[“”]|`[^`]+`)
    | (?P<arrow>[-=–—]{1,4}>|[=→⇒⟶➔↦]|(?<!\S)(?:into|gives|becomes)(?=\s+[^\s\d(+=→-]))
    | (?P<label>\b\d{1,3}(?:st|nd|rd|th)(?=\s+[Mm]erge|\s+[Ss]tep|[.:])
        |\#\d{1,9}\b[.):]?|(?<![^\s,;])\d{1,9}[.:](?!\d))
    | (?P<number>[x×]?\d{1,18}[x×]?(?![^\s,;:|()\[\]{}+=→-])(?!-[^>]))
    | (?P<sign>[,;:|()\[\]{}+&]|(?<!\S)[-–—•*]+(?!\S)|\*\*)
    | (?P<word>(?:</?\w+>|(?![-–—]{1,4}>|\*\*)[^\s,;:|()\[\]{}+&=→⇒⟶➔↦])+)
    """,
    re.VERBOSE,
)
_TITLE = re.compile("(?i)step|merge|pair|iter|round|rule|answer|homework|exercise")
_DECORATION = re.compile(r"(?i)#+ .*|#version.*|//.*|name:.*|```\w*|[-=_|:+*\s\[\]{}(),]*")
_TIDYING = (
    (r"(?i)\A\w*(?:merges|rules|pairs)\s*=", ""),  # of a program's variable
    (r"\s(?:#|//) [A-Za-z][^'\"]*\Z|(?<=[^\s.])\.\Z", ""),  # a comment, or a full stop
    (r"(?i)<\s*[/\\]\s*w\s*>", "</w>"),
    (r"\$?\\(?:to|[Rr]ightarrow|mapsto)\b\$?(?!['\"])", "→"),
    (r"（([^（），]+)，([^（），]+)）", r"(\1, \2)"),
)
_QUOTED_PAIR = re.compile(r"""(['"])([^\s'"]+) ([^\s'"]+)\1""")


class WrittenMerge(NamedTuple):
    symbols: tuple[str, ...]  # a pair, or only the token that it makes
    result: str | None = None
    numbers: tuple[int, ...] = ()  # whatever follows: a count, its sum, or an id


class Line(NamedTuple):
    number: int
    text: str
    literal: list[WrittenMerge]  # with no sign taken as notation, as in a merges file: `( +`
    merges: list[list[WrittenMerge]] | None  # none on a heading, and None if it cannot be read


class _Atom(NamedTuple):
    kind: str
    text: str
    spaced: bool  # white space stands before it


def read(answer: str) -> Iterator[Line]:
    for number, text in enumerate(re.split(r"\r\n?|\n", answer.removeprefix("\ufeff")), 1):
        if text := text.strip():
            yield Line(number, text, _literal(text), _merges(text))


def _literal(text: str) -> list[WrittenMerge]:
    """One pair on a line: bare, as `a + b`, or numbered."""
    readings = []
    for label in ("", r"\d{1,9}[.):]\s+"):
        for joint in (r"\s\+\s", r"\s+"):
            if found := re.fullmatch(rf"{label}(\S+){joint}(\S+)(?:\s+\(?(\d{{1,18}})\)?)?", text):
                numbers = (int(found[3]),) if found[3] else ()
                readings.append(WrittenMerge((found[1], found[2]), None, numbers))
    return readings


def _merges(text: str) -> list[list[WrittenMerge]] | None:
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    if not _QUOTED_PAIR.sub("", text).strip("[], "):  # as tokenizer.json lists them: "e s", "es t"
        text = _QUOTED_PAIR.sub(r"(\1\2\1, \1\3\1)", text)
    atoms = list(_atoms(text))
    if _DECORATION.fullmatch(text) or _is_heading(atoms):
        return []
    for groups in _groupings(atoms):
        merges = [_readings(group) for group in groups if any(map(_is_symbol, group))]
        if merges and all(merges):
            return merges
    return [] if text.endswith(":") else None


def _atoms(text: str) -> Iterator[_Atom]:
    for found in _ATOM.finditer(text):
        kind, atom = found.lastgroup or "", found[0]
        if kind == "word" and atom.lower() in _FILLERS:
            kind = "filler"
        spaced = text[found.start() - 1 : found.start()].isspace()
        yield _Atom(kind, _unquoted(atom) if kind == "quoted" else atom, spaced)


def _unquoted(quoted: str) -> str:
    if "\\" in quoted and quoted[-1] in "'\"":
        with warnings.catch_warnings(action="ignore"):
            try:
                value = ast.literal_eval(quoted)
            except (SyntaxError, ValueError):
                pass
            else:
                return value if isinstance(value, str) else value.decode(errors="surrogateescape")
    return quoted.removeprefix("b")[1:-1]


def _is_symbol(atom: _Atom) -> bool:
    return atom.kind in ("quoted", "word", "filler", "number")


def _is_title(atom: _Atom) -> bool:
    return atom.kind == "filler" and bool(_TITLE.match(atom.text))


def _is_heading(atoms: list[_Atom]) -> bool:
    """Such as `Step | Pair | Count` or `Step 2:`, but not `merge n x` or `count + step`."""
    kinds = [atom.kind for atom in atoms]
    short = [atom for atom in atoms if atom.kind == "filler" and len(atom.text) < 3]
    if "word" in kinds or "quoted" in kinds or kinds.count("number") > 1 or len(short) > 1:
        return False
    return any(map(_is_title, atoms)) and all(atom.text != "+" for atom in atoms)


def _groupings(atoms: list[_Atom]) -> Iterator[list[list[_Atom]]]:
    """The line as one merge, and then cut in each of the ways that people part several."""
    yield [atoms]
    for cuts in filter(None, _ways_to_cut(atoms)):
        yield [atoms[start:end] for start, end in pairwise([0, *cuts, len(atoms)])]


def _ways_to_cut(atoms: list[_Atom]) -> Iterator[list[int]]:
    """For each way, the places where a merge would begin. The surest way comes first."""
    places, kinds = range(len(atoms)), [atom.kind for atom in atoms]
    signs = [atom.text if atom.kind in ("sign", "arrow") else "" for atom in atoms] + [""]
    # e s; es t
    yield [at for at in places if signs[at] == ";"]
    # Step 1: e s Step 2: es t
    yield [at - (at > 0 and _is_title(atoms[at - 1])) for at in places if kinds[at] == "label"]
    # 1) e s 2) es t
    yield [at for at in places if kinds[at] == "number" and signs[at + 1] == ")"]
    # (e, s) (es, t)
    yield [at for at in places if signs[at] in ("(", "[") and _opens_pair(atoms[at + 1 : at + 5])]
    # e s, es t
    depths = list(accumulate((sign == "(") - (sign == ")") for sign in signs))
    yield [at for at in places if signs[at] == "," and depths[at] <= 0]
    # e+s es+t
    yield [at for at in places if signs[at + 1] == "+"]
    # e s → es es t → est
    yield [at - 2 for at in places if at > 1 and kinds[at] == "arrow"]
    # e s | es t, or e s → es t
    yield [at for at in places if signs[at] == "|" or kinds[at] == "arrow"]
    # e,s es,t
    yield [at for at in places if atoms[at].spaced] if "," in signs else []
    # e s es t
    symbols = [at for at in places if _is_symbol(atoms[at])]
    yield symbols[2::2] if len(symbols) % 2 == 0 else []


def _opens_pair(atoms: list[_Atom]) -> bool:
    """Whether these follow the bracket of `(e, s)`, and not that of `(count 9)`."""
    shape = "".join("s" if _is_symbol(atom) else atom.text for atom in atoms)
    is_count = [atom.kind for atom in atoms[:2]] == ["filler", "number"]
    return bool(re.match(r"s[,+]?s[)\]]", shape)) and not is_count


def _readings(group: list[_Atom]) -> list[WrittenMerge]:
    """The ways to see one merge in these atoms. Numbers and fillers are the last to be symbols."""
    atoms = [atom for atom in group if atom.kind not in ("sign", "label")]
    if len(atoms) > LONGEST_MERGE:
        return []
    rated: list[tuple[float, WrittenMerge]] = []
    for places in _symbol_places(atoms):
        chosen = [atoms[at] for at in places]
        found = _with_tail(tuple(atom.text for atom in chosen), atoms[places[-1] + 1 :])
        if found and all(map(_is_symbol, chosen)):
            rated.append((sum(map(_oddness, chosen)) + 2.5 * (len(chosen) == 1), found))
    readings = [reading for _, reading in sorted(rated, key=lambda each: each[0])]
    return [each for reading in readings for each in (*_parted(reading), reading)]


def _parted(reading: WrittenMerge) -> list[WrittenMerge]:
    """What looks like one token may be a pair: e-s, e/s."""
    found = re.fullmatch(r"([^-/]+(?:/w>)?)[-/]((?!w>)[^-]+)", reading.symbols[0])
    return [reading._replace(symbols=found.groups())] if found and len(reading.symbols) == 1 else []


def _symbol_places(atoms: list[_Atom]) -> Iterator[tuple[int, ...]]:
    texts = [atom.text for atom in atoms]
    for at, atom in enumerate(atoms):
        left = len(atoms) - at
        if (
            left > 3
            and atoms[at + 1].kind == "arrow"
            and atom.text == "".join(texts[at + 2 : at + 4])
        ):
            yield at + 2, at + 3  # es = e + s
        if left > 2 and texts[at + 1] in ("and", "with"):
            yield at, at + 2
        if left > 1:
            yield at, at + 1
        if atom.kind != "number":
            yield (at,)
        if atom.kind not in ("number", "filler"):
            return


def _oddness(atom: _Atom) -> float:
    return {"number": 3, "filler": min(len(atom.text) / 4, 1)}.get(atom.kind, 0)


def _with_tail(symbols: tuple[str, ...], tail: list[_Atom]) -> WrittenMerge | None:
    """None if what follows the symbols is more than a result and numbers."""
    result, numbers, after_arrow = None, [], False
    for atom in tail:
        joins = len(symbols) == 2 and atom.text.lower() == "".join(symbols).lower()
        named = len(symbols) == 2 and after_arrow and atom.kind in ("word", "quoted")
        if result is None and (joins or named):
            result = atom.text
        elif atom.kind == "number":
            numbers.append(int(atom.text.strip("x×")))
        elif atom.kind not in ("filler", "arrow") or (atom.text in ("n", "x") and atom is tail[-1]):
            return None
        after_arrow = atom.kind == "arrow"
    return WrittenMerge(symbols, result, tuple(numbers))
