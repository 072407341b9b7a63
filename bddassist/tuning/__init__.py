"""Fine-tunes the sentence encoder and the language model on one project, and keeps what proves better."""
