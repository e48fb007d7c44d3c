"""What every researcher's form does: it loses no typing, acts once, and undoes nobody's work."""
