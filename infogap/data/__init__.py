"""Users' tables: reading them, and fitting families to what they hold."""
