"""Many pages on every core: `extract_many`, and the resumable runs behind `unhusk batch`."""
