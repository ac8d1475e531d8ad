"""The API for writing agents and services. Nothing here knows of NATS."""
