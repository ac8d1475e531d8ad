"""Classes: who is in them, and what that lets them read."""
