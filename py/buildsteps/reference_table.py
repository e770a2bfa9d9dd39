"""Prints py/bpelab/text/reference.txt: how the `tokenizers` library classes each character.

That library is built from parts that know Unicode 8, 9, 16 and 17, so no published table fits it.
Regenerate with: python py/buildsteps/reference_table.py > py/bpelab/text/reference.txt
"""

import struct
from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import groupby

tokenizers = import_module("tokenizers")
normalizers, pre_tokenizers = tokenizers.normalizers, tokenizers.pre_tokenizers

ALL = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
ACUTE, JOINER, KA, VIRAMA, SMILE = "\u0301", "\u200d", "\u0915", "\u094d", "\U0001f600"

Table = dict[str, set[str]]


def where(test: Callable[[str], object]) -> set[str]:
    return set(filter(test, ALL))


def categories() -> Table:
    def bert(clean: bool, accents: bool) -> Callable[[str], str]:
        step = normalizers.BertNormalizer(clean, False, accents, False)
        return step.normalize_str  # type: ignore[no-any-return]

    clean, unaccent = bert(True, False), bert(False, True)
    unmark, nfd = normalizers.StripAccents().normalize_str, normalizers.NFD().normalize_str
    digits = pre_tokenizers.Digits(True).pre_tokenize_str
    punctuation = pre_tokenizers.Punctuation().pre_tokenize_str
    return {
        "Unclean": where(lambda c: not clean(c)),
        "Nonspacing": where(lambda c: not unaccent(c) and nfd(c) == c),
        "Mark": where(lambda c: not unmark(c)),
        "Numeric": where(lambda c: len(digits(c + c)) == 2),
        "Punctuation": where(lambda c: len(punctuation(c + c)) == 2),
    }


def normalization() -> Table:
    """Composable characters change or can be composed with; trailing ones act on their left."""
    nfd, nfkd = normalizers.NFD().normalize_str, normalizers.NFKD().normalize_str
    nfc = normalizers.NFC().normalize_str
    changing = where(lambda c: nfkd(c) != c)
    composed = [nfd(c) for c in changing if nfc(c) == c != nfd(c)]
    # A mark moves in front of the mark of the highest class, or behind that of the lowest.
    moving = where(lambda c: nfd(f"\u0345{c}\u0334")[0] != "\u0345")
    trailing = (moving - changing).union(*(parts[1:] for parts in composed))
    trailing |= {c for c in changing if nfkd(c)[0] in trailing}
    return {"Composable": changing | {parts[0] for parts in composed}, "Trailing": trailing}


def graphemes() -> Table:
    """Seen through a Precompiled map that turns each grapheme of under six bytes into one x."""
    units = [0] * 1024
    units[0], units[512] = 256 << 10, 1 << 31
    for byte in range(1, 256):
        units[256 ^ byte] = (256 ^ byte ^ 512) << 10 | 1 << 8 | byte
    blob = struct.pack("<1025I", 4096, *units) + b"x\0"
    to_x = normalizers.Precompiled(blob).normalize_str

    def whole(text: str) -> bool:
        return len(to_x(text)) == len(text)

    extending = where(lambda c: len(to_x("a" + c)) == 1)
    prepend = where(lambda c: len(to_x(c + "a")) == 1)
    linking = {c for c in extending if whole(KA + VIRAMA + c + KA + ACUTE)}
    return {
        "Extending": extending,
        "Prepend": prepend,
        "Control": where(lambda c: len(to_x(c + ACUTE * 2)) == 2),
        "Extend": {c for c in extending - {JOINER} if whole(f"{SMILE}{c}{JOINER}©{ACUTE}")},
        "Pictograph": where(lambda c: whole(f"{c}{ACUTE * 2}{JOINER}©{ACUTE}")),
        "Consonant": where(lambda c: whole(c + ACUTE + VIRAMA + KA + ACUTE)),
        "Linking": linking,
        "Linker": {c for c in linking if whole(KA + c + KA + ACUTE)},
    }


def spell(characters: Iterable[str]) -> str:
    runs = groupby(enumerate(sorted(map(ord, characters))), lambda item: item[1] - item[0])
    points = ([point for _, point in run] for _, run in runs)
    return " ".join("-".join(f"{end:x}" for end in sorted({run[0], run[-1]})) for run in points)


def main() -> None:
    print(
        f"# tokenizers {tokenizers.__version__}, by py/buildsteps/reference_table.py. Do not edit."
    )
    for name, members in (categories() | normalization() | graphemes()).items():
        print(f"hf:{name}", spell(members))
    lower = normalizers.Lowercase().normalize_str
    changes = (c + lower(c) for c in ALL if lower(c) != c)
    print("map:lowercase", *(">".join(f"{ord(c):x}" for c in change) for change in changes))


if __name__ == "__main__":
    main()
