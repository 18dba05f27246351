"""The page on which students answer. It is plain HTML, so a phone loads no dashboard."""
