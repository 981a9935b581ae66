"""The HTTP service. One process speaks HTTP, and worker processes extract.

Extraction holds the interpreter's lock, so a large page in a thread would stall every other request.
"""
