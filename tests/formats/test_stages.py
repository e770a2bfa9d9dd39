"""Each option of each stage in a small file of its own, against the `tokenizers` library."""

import json
import random
from itertools import product

import pytest
import tokenizers

from bpelab import BpeLabError
from bpelab.formats import saving
from bpelab.formats.loading import read
from bpelab.stages import normalizers
from bpelab.stages.cuts import BEHAVIORS
from bpelab.text import unicode
from bpelab.text.byte_alphabet import CHARACTERS

FRAGMENTS = [
    *"aabbAB12-_.,'▁|  \t\n\r\x00\x07\x85\xa0\u200b\u200d\u3000\ufffd",
    *"éÉİΣßﬁ²½Ⅳ٣中각ｶﾞ¿$🍓\u0301\u0323\u1100\u1161\u0915\u094d\u093f\u0600",
    *["ab", "  ", "--", "\r\n", "'s", "n't", "do not", "<a>", "<b>", "<0x41>", "<unk>", "##", "🇫🇷"],
]
_random = random.Random(0)
TEXTS = ["", *("".join(_random.choices(FRAGMENTS, k=1 + n % 9)) for n in range(120))]
BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
MERGES = [["a", "b"], ["▁", "a"], ["▁", "ab"], ["-", "-"], ["b", "▁"], ["▁", "▁"], ["Ġ", "a"]]


def typed(kind, **settings):
    return {"type": kind, **settings}


def numbered(*tokens):
    return {token: at for at, token in enumerate(dict.fromkeys(tokens))}


def bpe(merges=MERGES, more=(), **settings):
    letters = sorted({*CHARACTERS, *"▁ \n中"})
    vocab = numbered("<unk>", *letters, *more, *map("".join, merges))
    return typed("BPE", vocab=vocab, merges=merges, unk_token="<unk>") | settings


def added(content, **flags):
    off = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
    return {"id": 9999, "content": content} | off | flags


def metaspace(scheme="always", split=True):
    return typed("Metaspace", replacement="▁", prepend_scheme=scheme, split=split)


def byte_level(space=False, regex=True):
    return typed("ByteLevel", add_prefix_space=space, trim_offsets=True, use_regex=regex)


def split(pattern, behavior="Isolated", invert=False):
    return typed("Split", pattern=pattern, behavior=behavior, invert=invert)


def replace(content, **pattern):
    return typed("Replace", pattern=pattern, content=content)


def check(**parts):
    """The ids, the words behind them and the decoded text; and all that again once it is saved."""
    model = bpe(more=BYTES, byte_fallback=True)
    source = json.dumps({"model": model, "added_tokens": [added("<a>", special=True)]} | parts)
    ours = read({"file": source.encode()}, "test")
    theirs, saved = map(tokenizers.Tokenizer.from_str, (source, saving.render(ours, ".json")))
    known = sorted(theirs.get_vocab().values())
    for number, text in enumerate(TEXTS):
        parse = number % 3 > 0
        theirs.encode_special_tokens = saved.encode_special_tokens = not parse
        expected = theirs.encode(text)
        assert ours.encode(text, parse, True) == expected.ids == saved.encode(text).ids, text
        assert [token.id for token in ours.tokens(text, parse)] == ours.encode(text, parse)
        for ids in (expected.ids, random.Random(number).choices(known, k=4)):
            assert ours.decode(ids) == theirs.decode(ids, False) == saved.decode(ids, False), text
        if "pre_tokenizer" in parts and "normalizer" not in parts and "<a>" not in text:
            words = [word for run in ours.stages.runs(text, False) for word in run.words]
            if "only for speed" not in "".join(step.title for step in ours.splitter.steps):
                pieces = theirs.pre_tokenizer.pre_tokenize_str(text)
                assert list(map(ours.splitter.spell, words)) == [word for word, _ in pieces]
    assert all(step.title for step in (*ours.normalizer, *ours.splitter.steps, *ours.decoder))
    return ours


BERT_FLAGS = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
NORMALIZERS = [
    *map(typed, ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt", "ByteLevel")),
    *(typed("BertNormalizer", **{flag: flag == on for flag in BERT_FLAGS}) for on in BERT_FLAGS),
    typed("BertNormalizer", **dict.fromkeys(BERT_FLAGS, True) | {"strip_accents": None}),
    typed("Strip", strip_left=True, strip_right=False),
    typed("Strip", strip_left=False, strip_right=True),
    typed("Prepend", prepend="▁"),
    replace("▁", String=" "),
    replace("", String="."),
    replace(r"\1$0", Regex=r"(\s)+"),
    replace("b", Regex="a|--"),
    typed("Sequence", normalizers=[]),
    typed("Sequence", normalizers=[typed("NFD"), typed("StripAccents"), typed("Lowercase")]),
]
PRE_TOKENIZERS = [
    *map(typed, ("Whitespace", "WhitespaceSplit", "BertPreTokenizer", "Punctuation")),
    *(byte_level(*flags) for flags in product((False, True), repeat=2)),
    *(metaspace(*options) for options in product(("always", "first", "never"), (False, True))),
    *(typed("Digits", individual_digits=flag) for flag in (False, True)),
    *(typed("Punctuation", behavior=behavior) for behavior in BEHAVIORS),
    *(
        split(*options)
        for options in product(({"String": "-"}, {"Regex": "[ab]*"}), BEHAVIORS, (False, True))
    ),
    split({"String": ""}),
    typed("CharDelimiterSplit", delimiter="-"),
    typed("FixedLength", length=3),
    typed("Sequence", pretokenizers=[typed("WhitespaceSplit"), metaspace("first")]),
    typed("Sequence", pretokenizers=[typed("Punctuation"), byte_level(space=True)]),
    # Falcon's shape: it goes on after spelling the bytes.
    typed("Sequence", pretokenizers=[byte_level(), typed("Digits", individual_digits=False)]),
]
DECODERS = [
    *map(typed, ("Fuse", "ByteFallback")),
    byte_level(),
    *(metaspace(scheme) for scheme in ("always", "first", "never")),
    *(typed("WordPiece", prefix="a", cleanup=flag) for flag in (False, True)),
    typed("BPEDecoder", suffix="b"),
    replace(" ", String="▁"),
    replace("-", Regex="^a|b$"),
    typed("Strip", content="a", start=1, stop=0),
    typed("Sequence", decoders=[typed("ByteFallback"), typed("Fuse"), metaspace()]),
    typed("Sequence", decoders=[]),
]


@pytest.mark.parametrize("normalizer", NORMALIZERS, ids=str)
def test_normalizer(normalizer):
    check(normalizer=normalizer, pre_tokenizer=metaspace("first", split=False))


@pytest.mark.parametrize("form", normalizers.FORMS)
def test_a_long_run_of_marks_has_the_references_form_and_keeps_its_spans(form, monkeypatch):
    # Among them are marks that decompose, and some that are not combining until they do.
    marks = "\u0301\u0323\u0334\u0345\u0344\u0f73\u0f71\uff9e\u1161\u11a8\u0b3e\U0001d165"
    dice = random.Random(0)
    text = "".join(base + "".join(dice.choices(marks, k=150)) for base in "eệᾷｶ\u1100\u0b47 ﬁ")
    text += "e" + "\u0301\u0323" * 200
    source = json.dumps({"model": bpe(more=BYTES, byte_fallback=True), "normalizer": typed(form)})
    tokens = read({"file": source.encode()}, "test").tokens(text)
    expected = tokenizers.Tokenizer.from_str(source).encode(text).ids
    assert [token.id for token in tokens] == expected
    monkeypatch.setattr(unicode, "FEW_MARKS", len(text))
    assert tokens == read({"file": source.encode()}, "test").tokens(text)


def test_a_token_of_whitespace_that_strips_whitespace():
    check(added_tokens=[added("\t", rstrip=True), added("\n", lstrip=True, rstrip=True)])


def test_precompiled(hub):
    normalizer = json.loads(hub("google-t5/t5-small/tokenizer.json"))["normalizer"]
    check(normalizer=normalizer, pre_tokenizer=metaspace("first"))


@pytest.mark.parametrize("pre_tokenizer", PRE_TOKENIZERS, ids=str)
def test_pre_tokenizer(pre_tokenizer):
    check(pre_tokenizer=pre_tokenizer)


@pytest.mark.parametrize("decoder", DECODERS, ids=str)
def test_decoder(decoder):
    check(decoder=decoder)


@pytest.mark.parametrize("kind", ["BertProcessing", "RobertaProcessing"])
def test_post_processor(kind):
    markers = typed(kind, cls=["!", 3], sep=["#", 5])
    if kind == "RobertaProcessing":
        markers |= {"trim_offsets": True, "add_prefix_space": True}
    check(post_processor=typed("Sequence", processors=[byte_level(), markers]))


@pytest.mark.parametrize("flag", ["single_word", "lstrip", "rstrip", "special"])
@pytest.mark.parametrize("normalized", [False, True])
def test_added_token_flags(flag, normalized):
    tokens = [added(text, normalized=normalized, **{flag: True}) for text in ("<b>", "A", "ab")]
    tokens += [added("<a>", special=True), added("b-"), added(""), added("<a>", lstrip=True)]
    steps = [typed("Lowercase"), replace("▁", String=" ")]
    ours = check(added_tokens=tokens, normalizer=typed("Sequence", normalizers=steps))
    assert "id 9999" in ours.notices[0]


def unigram(*more, **settings):
    pieces = ["<unk>", "a", "b", "▁", "ab", "▁a", "-", "--", "a", "中각", *more]
    scores = [-random.Random(at).random() * 9 for at in range(len(pieces))]
    return typed("Unigram", vocab=list(zip(pieces, scores, strict=True)), unk_id=0, **settings)


AFFIXED = numbered("<unk>", "a", "b", "##a", "##b", "a</w>", "##b</w>", "ab", "ab</w>", "##ab")
MODELS = {
    "plain": bpe(),
    "strings": bpe() | {"merges": ["#version: 0.2", *map(" ".join, MERGES)]},
    "repeated merge": bpe([*MERGES, ["b", "a"], ["a", "b"]]),
    "fused unknown": bpe(fuse_unk=True),
    "no unknown": bpe(unk_token=None),
    "some bytes": bpe(more=BYTES[:0xE0], byte_fallback=True, fuse_unk=True),
    "a byte merges on": bpe([["<0x09>", "▁"]], more=BYTES, byte_fallback=True),
    "unknown merges on": bpe([["<unk>", "▁"]]),
    "whole words": bpe(more=["▁b", "▁aa"], ignore_merges=True),
    "affixes": bpe(vocab=AFFIXED, continuing_subword_prefix="##", end_of_word_suffix="</w>")
    | {"merges": [["##a", "##b"], ["a", "##b</w>"], ["a", "##b"]]},
    "wordpiece": typed("WordPiece", vocab=AFFIXED, unk_token="<unk>", max_input_chars_per_word=3)
    | {"continuing_subword_prefix": "##"},
    "unigram": unigram(),
    "unigram with bytes": unigram(*BYTES, byte_fallback=True),
}


@pytest.mark.parametrize("name", MODELS)
def test_model(name):
    check(model=MODELS[name], pre_tokenizer=metaspace(split=False))
    untyped = {key: value for key, value in MODELS[name].items() if key != "type"}
    check(model=untyped, pre_tokenizer=typed("Whitespace"))


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ({"normalizer": typed("Future")}, "Future"),
        ({"pre_tokenizer": typed("UnicodeScripts")}, "UnicodeScripts"),
        ({"pre_tokenizer": split({"Regex": r"(a)\1"})}, r"escape \\1"),
        ({"pre_tokenizer": split({"String": "a"}, "Swapped")}, "Swapped"),
        ({"post_processor": typed("TemplateProcessing", single=[])}, "exactly once"),
        ({"decoder": typed("CTC")}, "CTC"),
        ({"model": typed("Sentence", vocab={}, unk_token="a")}, "Sentence"),
        ({"model": bpe(dropout=0.1)}, "dropout"),
        ({"version": "2.0"}, "2.0"),
    ],
)
def test_what_is_not_supported_is_named(parts, name):
    with pytest.raises(BpeLabError, match=f"odd.json.*{name}.*not supported"):
        read({"odd.json": json.dumps({"model": bpe()} | parts).encode()}, "test")


def test_truncation_and_padding_are_reported_and_not_applied():
    reference = tokenizers.Tokenizer.from_str(json.dumps({"model": bpe()}))
    expected = list(map(reference.token_to_id, "123"))
    reference.enable_truncation(2)
    reference.enable_padding(length=8)
    ours = read({"file": reference.to_str().encode()}, "test")
    assert ours.encode("123") == expected
    assert ["truncation to 2" in ours.notices[0], "padding" in ours.notices[1]] == [True, True]
