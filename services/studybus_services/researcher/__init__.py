"""Researches a question in the library and on the web, and writes a report from the findings."""
