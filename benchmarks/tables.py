"""`read_table` on large generated files, against pandas when it is told the file's format."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import ROOT, print_table
from benchmarks.memory import peak_megabytes

# Rows, columns, decimals, the file's name, and what pandas must be told.
FILES = {
    "CSV, four decimals": (660_000, 20, 4, "plain.csv", {}),
    "Semicolons and decimal commas": (26_000, 500, 4, "wide.csv", {"sep": ";", "decimal": ","}),
    "CSV, single digits": (2_490_000, 20, 0, "digits.csv", {}),
    "xlsx": (50_000, 20, 4, "sheet.xlsx", {}),
}
_MEASURE = """
import sys, time, pandas, dagviz
read = {reader}
start = time.process_time()
read(sys.argv[1], **{options})
print(time.process_time() - start)
"""


def cpu_seconds(reader: str, path: Path, options: dict[str, str]) -> float:
    """In a process of its own."""
    command = [sys.executable, "-c", _MEASURE.format(reader=reader, options=options), str(path)]
    return float(subprocess.check_output(command, cwd=ROOT, text=True))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rng, rows = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        for title, (n, p, decimals, name, options) in FILES.items():
            values = rng.normal(size=(n, p)).round(decimals) if decimals else rng.integers(10, size=(n, p))
            frame, path, excel = pd.DataFrame(values).add_prefix("X"), Path(folder, name), "xlsx" in name
            (frame.to_excel if excel else frame.to_csv)(path, index=False, **options)
            seconds = cpu_seconds("dagviz.read_table", path, {})
            memory = peak_megabytes(f"dagviz.read_table({str(path)!r})") / 1000
            peer = cpu_seconds("pandas.read_excel" if excel else "pandas.read_csv", path, options)
            size = f"{n:,} × {p}, {path.stat().st_size / 1e6:.0f} MB"
            rows.append([title, size, f"{seconds:.1f} s", f"{seconds / peer:.1f}×", f"{memory:.1f} GB"])
    print_table(["File", "Size", "Time", "Over pandas'", "Peak memory"], rows)


if __name__ == "__main__":
    main()
