"""When a study may open, and what may still change once it has."""
