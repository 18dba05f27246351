"""What several pages, the library or the command line draw: SVG, HTML, TikZ, plotly and pyvis."""
