"""Prints the answers that the page shows while Python loads. Run with the vocabulary folder."""

import json
import sys
from pathlib import Path

from bpelab.web.opening import answers

if __name__ == "__main__":
    print(json.dumps(answers(Path(sys.argv[1])), separators=(",", ":")))
