"""Turn files, folders, archives, tables and addresses into pages."""
