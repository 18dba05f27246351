"""Guided lessons: their texts as data, and the facts that settle each question."""
