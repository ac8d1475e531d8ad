"""Sentences, words and quotations, the same for every service."""
