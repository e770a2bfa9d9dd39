"""The Tokenize view's requests."""

from typing import TypedDict

from bpelab.explain.display.chips import Chip
from bpelab.explain.encoding import inspection, pipeline, round_trip, trailing_space
from bpelab.explain.encoding.curve import Curve
from bpelab.explain.encoding.encoded_text import EncodedText
from bpelab.explain.encoding.split_text import SplitText
from bpelab.text import unicode
from bpelab.web import jobs, loaded
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import InspectRequest, TextRequest, TokensRequest
from bpelab.work import Work, finish

ALL_AT_ONCE = 2000  # A text with more tokens is sent in windows.
WINDOW = 750
OPENING = 50_000  # The first block of a long text is looked for in this many characters.

_split_texts: JobCache[SplitText] = JobCache("Splitting", capacity=2)
_encoded_texts: JobCache[EncodedText] = JobCache("Encoding", capacity=3)
_curves: JobCache[Curve] = JobCache("Tracing the merges", capacity=2)
_round_trips: JobCache[round_trip.Outcome] = JobCache("Checking the round trip", capacity=2)
_normalized: JobCache[bool] = JobCache("Normalizing", capacity=2)


class Tokens(TypedDict):
    about: loaded.About
    # These come with the total, so that the page never sets one text's length beside another's.
    characters: int
    bytes: int
    total: int
    first: int
    chips: list[Chip]


class Summary(TypedDict):
    curve: Curve
    round_trip: round_trip.RoundTrip
    normalized: bool  # The normalizer changes this text, so the tokens hold other bytes.
    special: str | None
    trailing_space: bool  # The text ends in a space that belongs in the next word's token.


def tokens(request: TokensRequest) -> Tokens:
    chosen, position = loaded.at_position(request)
    encoded = encoded_text_of(request, position)
    text = encoded.split_text.text
    first, end = 0, encoded.total
    if encoded.total > ALL_AT_ONCE:
        first = min(request.get("first", 0), encoded.total - 1)
        end = first + WINDOW
    return {
        "about": chosen.about(position),
        "characters": len(text),
        "bytes": len(text.encode()),
        "total": encoded.total,
        "first": first,
        "chips": encoded.chips(first, end, request.get("rows", False)),
    }


def first_tokens(request: TokensRequest) -> Tokens | None:
    """The first tokens of a long text, if they can be had before the rest. `total` counts these."""
    chosen, position = loaded.at_position(request)
    tokenizer, parse_special = chosen.timeline.tokenizer, request.get("parse_special", False)
    opening = unicode.well_formed(jobs.text_of(request.get("text", ""))[:OPENING])
    block = next(tokenizer.stages.blocks(opening, parse_special)).text
    if block == opening:  # With no cut, any token may depend on what comes later.
        return None
    add_special = request.get("add_special", False)
    split_text = SplitText(chosen.timeline, block, parse_special, add_special)
    encoded = finish(split_text.encode(position))
    end = encoded.total - (len(tokenizer.markers.after) if add_special else 0)
    chips = encoded.chips(0, min(end, WINDOW), request.get("rows", False))
    return {
        "about": chosen.about(position),
        "characters": len(block),
        "bytes": len(block.encode()),
        "total": len(chips),
        "first": 0,
        "chips": chips,
    }


def summary(request: TextRequest) -> Summary:
    """The summary has the facts that do not depend on the slider."""
    split_text = split_text_of(request)
    curve = _curves.work_on(_source(request), split_text.curve)
    outcome = _round_trips.work_on(
        _source(request), lambda: round_trip.check_split_text(split_text)
    )
    normalized = _normalized.work_on(
        _source(request), lambda: pipeline.is_changed_by_normalizer(split_text)
    )
    text = split_text.text
    return {
        "curve": curve,
        "round_trip": round_trip.describe(outcome),
        "normalized": normalized,
        "special": _special_token_in(split_text),
        "trailing_space": trailing_space.hurts(split_text.timeline.tokenizer, text),
    }


def ids(request: TextRequest) -> list[int]:
    return encoded_text_of(request, loaded.at_position(request)[1]).ids()


def inspect(request: InspectRequest) -> inspection.Inspection | None:
    chosen, position = loaded.at_position(request)
    encoded = encoded_text_of(request, position)
    if not encoded.total:
        return None
    if "selected" in request:
        index, earlier = request["selected"]
        token = inspection.follow(
            index, encoded_text_of(request, chosen.timeline.clamp(earlier)), encoded
        )
    else:
        token = inspection.default_token(encoded_text_of(request, chosen.timeline.total), encoded)
    return inspection.inspect(encoded, token, request.get("seed"))


def split_text_of(request: TextRequest) -> SplitText:
    def read() -> Work[SplitText]:
        return SplitText(
            loaded.find(request["tokenizer"]).timeline,
            jobs.text_of(request.get("text", "")),
            request.get("parse_special", False),
            request.get("add_special", False),
        ).split(_split_texts.latest())

    return _split_texts.work_on(_source(request), read)


def encoded_text_of(request: TextRequest, position: int) -> EncodedText:
    key = [_source(request), position]
    return _encoded_texts.work_on(key, lambda: split_text_of(request).encode(position))


def _source(request: TextRequest) -> list[object]:
    return jobs.fields(request, "tokenizer", "text", "parse_special", "add_special")


def _special_token_in(split_text: SplitText) -> str | None:
    """Tools disagree on text that names a special token, so the page then asks what is meant."""
    added = split_text.timeline.tokenizer.added
    named = (token.content for token in added if token.special and token.content in split_text.text)
    return next(named, None)
