"""Checks every writer's draft against its sources."""
