"""Reading cards that were made elsewhere."""
