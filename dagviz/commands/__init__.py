"""The subcommands of `dagviz`. Each imports its heavy parts only when it runs."""
