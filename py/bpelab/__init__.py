"""BPE Lab's engine. What this module exports is the public interface; the rest may change."""

from bpelab.errors import BpeLabError
from bpelab.formats.loading import load
from bpelab.training.train import train

__all__ = ["BpeLabError", "load", "train"]
