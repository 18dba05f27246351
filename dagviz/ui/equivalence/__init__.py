"""The Equivalence class page."""
