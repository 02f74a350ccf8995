"""What users get back, and the one way to save and open any of it."""
