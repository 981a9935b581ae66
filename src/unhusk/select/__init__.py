"""Choose the body: each method reads a `Page` and gives every block a score."""
