"""Turns a request into steps, and picks the next agent after each."""
