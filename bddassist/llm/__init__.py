"""The language model: one interface, llama.cpp or a server behind it, and fetching its weights."""

import os

# llama.cpp's threads meet thousands of times a token. If they spin meanwhile for as long as they do by
# default, any other busy program slows them a hundredfold. OpenMP reads this once, when it is loaded.
os.environ.setdefault("GOMP_SPINCOUNT", "300")
os.environ.setdefault("KMP_BLOCKTIME", "0")  # the same for builds with Clang
