"""Owns the documents: reads them, keeps them and searches them."""
