"""The search for the sparsest ancestral graph, which allows for hidden causes."""
