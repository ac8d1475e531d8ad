"""The web page and the HTTP API: stateless, and thin over the client."""
