"""Summaries, key points, analyses and study notes."""
