"""One module a format, each with `read(text) -> Draft` and `write(graph) -> str`."""
