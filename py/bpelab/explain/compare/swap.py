"""Can I swap it? What becomes of each id when one tokenizer replaces another."""

from collections.abc import Sequence
from typing import NamedTuple

from bpelab.errors import BpeLabError
from bpelab.explain.compare.progress import stage
from bpelab.explain.compare.side import Answer, Side
from bpelab.explain.display import marks
from bpelab.explain.display.wording import counted, listed
from bpelab.work import Work

EXAMPLES = 8
MOST_CHIPS = 200


class Meaning(NamedTuple):
    """A token by what it holds, not by how its file spells that."""

    data: bytes
    continues: bool = False
    ends: bool = False
    unknown: bool = False


def migration(old: Side, new: Side, probes: Sequence[str]) -> Work[Answer]:
    """`probes` are texts on which to see whether the two also choose the same tokens."""
    before = yield from stage(_meanings(old), 0, 3)
    after = yield from stage(_meanings(new), 1, 3)
    groups: dict[str, list[int]] = {"kept": [], "changed": [], "gone": [], "new": []}
    for token_id, meaning in before.items():
        fate = "kept" if after.get(token_id) == meaning else "changed"
        groups[fate if token_id in after else "gone"].append(token_id)
    groups["new"] = [token_id for token_id in after if token_id not in before]
    yield 250, 300
    # An embedding has a row for every id up to the last, gaps too.
    rows = [max(ids, default=-1) + 1 for ids in (before, after)]
    remaining = set(after.values())
    lost = groups["changed"] + groups["gone"]
    answer: Answer = {
        "names": [old.name, new.name],
        "compatible": not lost,
        **{fate: _group(ids, old, new) for fate, ids in groups.items()},
        "moved": sum(before[token_id] in remaining for token_id in lost),
        "special": _special(old, new),
        "same_markers": old.tokenizer.markers == new.tokenizer.markers,
        "same_encoding": not lost and (yield from _agree(old, new, probes)),
        "rows": {"old": rows[0], "new": rows[1], "add": max(rows[1] - rows[0], 0)},
    }
    return answer | {"sentence": _sentence(answer)}


def misreading(old: Side, new: Side, ids: list[int]) -> Answer:
    """What ids that the old tokenizer made say under the new one."""
    shown = ids[:MOST_CHIPS]
    texts = [old.tokenizer.decode(shown), new.tokenizer.decode(filter(new.has, shown))]
    alike = {each: new.has(each) and _meaning(old, each) == _meaning(new, each) for each in {*ids}}
    return {
        "count": len(ids),
        "misread": sum(not alike[token_id] for token_id in ids),
        "more": len(ids) - len(shown),
        "rows": [
            {"chips": side.chips(shown), "parts": marks.excerpt(text, 2000)}
            for side, text in zip((old, new), texts, strict=True)
        ],
    }


def _meaning(side: Side, token_id: int) -> Meaning:
    data, kind, prefix, suffix = side.labels.content(token_id)
    # GPT-2's files name their end marker as the unknown token, which they never need.
    if kind == "unknown" and not side.tokenizer.byte_level:
        return Meaning(b"", unknown=True)
    return Meaning(data, bool(prefix), bool(suffix))


def _meanings(side: Side) -> Work[dict[int, Meaning]]:
    ids, meanings = side.vocabulary(), {}
    for done, token_id in enumerate(sorted(ids)):
        meanings[token_id] = _meaning(side, token_id)
        if done % 512 == 0:
            yield done, len(ids)
    return meanings


def _agree(old: Side, new: Side, probes: Sequence[str]) -> Work[bool]:
    for text in probes:
        try:
            if old.tokenizer.encode(text) != new.tokenizer.encode(text):
                return False
        except BpeLabError:  # one of them has no way to write this text
            pass
        yield 290, 300
    return True


def _group(ids: list[int], old: Side, new: Side) -> Answer:
    """Examples from across the range, since the lowest ids are only bytes."""
    spread = ids[:: max(len(ids) // EXAMPLES, 1)][:EXAMPLES]
    examples = [
        {"id": token_id}
        | {
            key: side.labels.chip(token_id) if side.has(token_id) else None
            for key, side in (("old", old), ("new", new))
        }
        for token_id in spread
    ]
    return {"count": len(ids), "examples": examples}


def _special(old: Side, new: Side) -> Answer:
    before, after = (
        {token.content: token.id for token in side.tokenizer.added if token.special}
        for side in (old, new)
    )
    differing = [name for name in before | after if before.get(name) != after.get(name)]
    differing.sort(key=lambda name: name not in before or name not in after)
    examples = [
        {"parts": marks.of_text(name), "old": before.get(name), "new": after.get(name)}
        for name in differing[:20]
    ]
    return {"count": len(differing), "examples": examples}


def _sentence(answer: Answer) -> str:
    old, new = answer["names"]
    kept, changed, gone = (answer[fate]["count"] for fate in ("kept", "changed", "gone"))
    if not answer["compatible"]:
        harm = [f"gives {changed:,} another meaning"] * bool(changed)
        harm += [f"lacks {gone:,}"] * bool(gone)
        return f"No: of the {counted(kept + changed + gone, 'id')} of {old}, {new} {listed(harm)}."
    added, rows = answer["new"]["count"], answer["rows"]["add"]
    cares = {
        f"it has {counted(added, 'new id')} to train": added,
        f"the embedding needs {counted(rows, 'more row')}": rows,
        "some text is encoded differently": not answer["same_encoding"],
        "the special tokens differ": answer["special"]["count"],
        "the start or end markers differ": not answer["same_markers"],
    }
    buts = [care for care, applies in cares.items() if applies]
    but = f", but {listed(buts)}" if buts else ""
    return f"Yes: every id of {old} keeps its meaning in {new}{but}."
