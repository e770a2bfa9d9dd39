"""BPE Lab's engine. What this module exports is the public interface; the rest may change."""

from bpelab.errors import BpeLabError
from bpelab.explain.letters.experiment import letter_experiment
from bpelab.formats.loading import load
from bpelab.training.train import train

__all__ = ["BpeLabError", "letter_experiment", "load", "train"]
