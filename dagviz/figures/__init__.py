"""Results in; SVG, TikZ, plotly and pyvis out."""
