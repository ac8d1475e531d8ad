"""What the agents share when there is no language model."""
