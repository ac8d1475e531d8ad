"""The planner: dated study plans that are kept, ticked and refitted."""
