"""Missing steps: their wording, their stubs and drafts of their code."""
