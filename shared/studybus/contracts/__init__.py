"""The typed messages that services and clients exchange."""
