"""Text from learners, documents and models as HTML that can do nothing but be read."""
