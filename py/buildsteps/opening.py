"""Prints what the page shows while Python loads, by file. Run with the vocabulary folder."""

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
    files = {name: make(folder) for name, make in opening.LAZY_FILES.items()}
    print(json.dumps({"opening": computed, **files}, separators=(",", ":")))
