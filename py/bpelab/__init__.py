"""BPE Lab's engine. What this module exports is the public interface; the rest may change."""

from bpelab.errors import BpeLabError
from bpelab.explain.letters.experiment import letter_experiment
from bpelab.formats.loading import load
from bpelab.tokenizer import Token, Tokenizer
from bpelab.training.train import Training, train

__version__ = "1.0.0"  # A test holds this equal to the version in pyproject.toml.

__all__ = ["BpeLabError", "Token", "Tokenizer", "Training", "letter_experiment", "load", "train"]
