"""Prints the answers that the page shows while Python loads. Run with the vocabulary folder."""

import json
import sys
from pathlib import Path
from typing import TypedDict

from bpelab.web import catalog, opening


class Opening(TypedDict):
    catalog: catalog.Catalog
    answers: list[opening.Precomputed]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    computed = Opening(catalog=catalog.describe(folder), answers=opening.answers(folder))
    print(json.dumps(computed, separators=(",", ":")))
