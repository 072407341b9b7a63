"""All that needs torch. It must not import FAISS, whose OpenMP clashes with that of torch on macOS."""
