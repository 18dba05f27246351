"""`python -m dagviz`: the same as the `dagviz` command."""

from dagviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
