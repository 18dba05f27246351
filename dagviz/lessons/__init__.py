"""Courses: their file, their lessons and exercises, the facts that they quote, and their marking."""
