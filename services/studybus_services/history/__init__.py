"""Opens each request, commits its steps and closes it. It alone says what happened."""
