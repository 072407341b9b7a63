"""All that can be done in a chat. Buttons and tools call the same operations; indexes start at 0."""
