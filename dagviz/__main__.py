"""`python -m dagviz`, for a checkout that is not installed."""

from dagviz.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
