"""The conversation: what the person says and presses, and what comes of it."""
