"""The language model: one interface, llama.cpp behind it, and fetching its weights."""
