"""NATS JetStream: subjects, streams, and the one wrapper that every hop runs in."""
