"""Finding the terms that a teacher would test, with a trained model."""
