"""Every DAG weighed by its score: probabilities for classes, arrows and effects."""
