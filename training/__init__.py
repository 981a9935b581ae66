"""Rebuild the files in `unhusk/data` from a folder of labelled pages."""
