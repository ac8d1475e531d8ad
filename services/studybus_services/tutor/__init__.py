"""Explains a topic, or answers a question, from the learner's material."""
