"""Moving a record in and out: exports, imports and backups."""
