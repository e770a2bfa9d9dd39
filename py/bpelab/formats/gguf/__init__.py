"""GGUF, the model file of llama.cpp and Ollama. Its header holds the tokenizer."""
