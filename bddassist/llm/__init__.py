"""The language model: one interface, llama.cpp or a server behind it, and fetching its weights."""
