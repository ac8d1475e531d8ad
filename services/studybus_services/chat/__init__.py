"""Greetings, help, tools, and whatever fits no specialist."""
