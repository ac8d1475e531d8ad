"""The `studybus` command: thin over the client."""
