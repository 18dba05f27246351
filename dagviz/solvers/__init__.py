"""Methods that learn a DAG from data. `fit` is the way in."""
