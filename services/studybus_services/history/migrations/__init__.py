"""The history tables, revision by revision."""
