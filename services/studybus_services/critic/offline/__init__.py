"""What runs when there is no language model."""
