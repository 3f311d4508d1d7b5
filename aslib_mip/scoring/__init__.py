"""The scoring rules, on plain arrays. They are written here once and used by every command."""
