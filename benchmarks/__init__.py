"""Speed and accuracy against peer packages. Run each as `python -m benchmarks.NAME`."""
