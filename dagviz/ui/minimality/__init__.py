"""The Minimality page."""
