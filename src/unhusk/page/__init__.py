"""From bytes to a `Page`: decode, parse, and walk once into flat arrays."""
