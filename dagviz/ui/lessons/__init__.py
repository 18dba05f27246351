"""The Lessons page: a course as a student takes it."""
