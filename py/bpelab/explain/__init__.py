"""Questions asked of a tokenizer, answered as plain data that a host can draw."""
