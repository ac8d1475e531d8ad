"""Measures the quality of answers, quizzes, summaries, routing and checking on labelled data. See docs/quality.md."""
