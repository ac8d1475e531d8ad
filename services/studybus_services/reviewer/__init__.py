"""Grades answers, keeps cards and knows how ready the learner is."""
