"""Tools: typed functions that a model may call, and the loop that runs them."""
