"""The small trained reader, which says whether a passage answers a question."""
