"""Quizzes and exams that a teacher hands to a class, and what the teacher sees of the results."""
