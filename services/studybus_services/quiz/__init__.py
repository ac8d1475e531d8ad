"""Four-option quizzes, written by a model or drawn from the material."""
