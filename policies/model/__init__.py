"""A fitted model: its file, edits, exports and consultations."""
