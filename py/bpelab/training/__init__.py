"""Learning a tokenizer from a corpus."""
