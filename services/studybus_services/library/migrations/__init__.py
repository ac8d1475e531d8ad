"""Alembic scripts for the library's tables."""
