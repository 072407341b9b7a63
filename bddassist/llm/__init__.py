"""The language model: one interface, llama.cpp or a server behind it, and fetching its weights."""

import os

# llama.cpp's threads meet thousands of times a token. If they spin meanwhile, as they do by default, any
# other busy program slows them a hundredfold. OpenMP reads this when it is loaded, so it is set first of all.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
