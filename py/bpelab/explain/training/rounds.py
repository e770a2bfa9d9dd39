"""One round of Unigram training: the pieces as they stand, and those about to be dropped."""

import heapq
import re
from itertools import islice
from math import exp
from typing import Any

from bpelab.explain.display.labels import Labels
from bpelab.models.unigram import Unigram
from bpelab.training.unigram import UnigramTrainer

LONGEST_ROW = 96  # characters
SOUGHT = 40  # of the doomed pieces
SEARCHED_WORDS = 1000  # that hold the letters of one


class RoundView:
    """The run after `rounds` rounds, looking at the round that comes next."""

    def __init__(self, trainer: UnigramTrainer, labels: Labels, rounds: int) -> None:
        assert isinstance(labels.tokenizer.model, Unigram)
        self._model = labels.tokenizer.model
        self._words = trainer.words
        self._labels = labels
        self._dropped = trainer.steps[rounds].dropped if rounds < len(trainer.steps) else ()

    def dropped(self, room: int) -> dict[str, Any]:
        """The costliest come first: they show where the round draws its line."""
        pieces = [
            {"chip": self._labels.chip(self._model.ids[spelling]), "worth": worth}
            for spelling, worth in self._dropped[::-1][:room]
        ]
        return {"count": len(self._dropped), "pieces": pieces}

    def likeliest(self, room: int) -> list[dict[str, Any]]:
        scores = self._model.scores
        known = (spelling for spelling in scores if spelling != self._model.unknown)
        return [
            {"chip": self._labels.chip(self._model.ids[each]), "probability": exp(scores[each])}
            for each in heapq.nlargest(room, known, scores.__getitem__)
        ]

    def corpus(self, room: int) -> dict[str, Any]:
        """About `room` tokens of words. Those with a doomed piece, lit, come first."""
        doomed = {self._model.ids[spelling] for spelling, _ in self._dropped}
        costliest = "|".join(re.escape(spelling) for spelling, _ in self._dropped[-SOUGHT:])
        holders = islice(filter(re.compile(costliest).search, self._words), SEARCHED_WORDS)
        words = dict.fromkeys(
            [*heapq.nlargest(room, self._words, self._words.__getitem__), *holders]
        )
        encoded = [(word, self._model.encode(word[:LONGEST_ROW])) for word in words]
        encoded.sort(key=lambda each: doomed.isdisjoint(each[1]))
        rows: list[dict[str, Any]] = []
        for word, ids in encoded:
            if room <= 0:
                break
            chips = self._labels.chips(ids)
            lit = [chip | {"lit" if chip["id"] in doomed else "plain": True} for chip in chips]
            rows.append({"chips": lit if doomed else chips, "count": self._words[word]})
            room -= len(chips)
        reordered = any(not doomed.isdisjoint(ids) for _, ids in encoded[:1])
        return {"rows": rows, "reordered": reordered, "more": len(rows) < len(self._words)}
