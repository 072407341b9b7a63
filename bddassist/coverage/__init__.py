"""What the scenarios cover, as a graph of states and actions, and what they leave out."""
