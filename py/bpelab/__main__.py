"""`python -m bpelab` is the same as `bpelab`."""

import sys

from bpelab.cli import main

sys.exit(main())
