"""The server's memory two minutes after 30 tabs with uploads close, against its warm idle size."""

import io
import time
from contextlib import ExitStack, closing

import numpy as np

import dagviz
from benchmarks.classroom import USERS, megabytes, warm_server
from benchmarks.dashboard_client import Client
from benchmarks.harness import print_table, verdict
from dagviz.models.scenario import Scenario

ROWS, VARIABLES = 100_000, 10
MOST_MEGABYTES = 200


def table(rows: int) -> bytes:
    file, header = io.BytesIO(), ",".join(f"v{column}" for column in range(VARIABLES))
    values = dagviz.random_sem(VARIABLES, 2, seed=0).sample(rows)
    np.savetxt(file, values, fmt="%.12g", delimiter=",", header=header, comments="")
    return file.getvalue()


def work_on(client: Client, content: bytes) -> None:
    assert client.open("data").upload("class.csv", content).shows("Every page now uses"), client.errors
    assert not client.open("solver").follow().errors, client.errors


def main() -> None:
    uploading, content = Scenario().with_setting("data.view", "upload"), table(ROWS)
    with warm_server() as (address, server):
        # A small table first, so that the idle size includes the code that these pages load.
        with closing(Client(address, uploading)) as client:
            work_on(client, table(100))
        sizes = {"Warm and idle": (idle := megabytes(server))}
        with ExitStack() as tabs:
            for _ in range(USERS):
                work_on(tabs.enter_context(closing(Client(address, uploading))), content)
            sizes[f"{USERS} tabs, each with a table of {len(content) / 1e6:.0f} MB"] = megabytes(server)
        for seconds in (40, 80, 120):
            time.sleep(40)
            sizes[f"{seconds} s after they close"] = last = megabytes(server)
    print_table(["Server", "Memory"], [[label, f"{size:.0f} MB"] for label, size in sizes.items()])
    print(
        f"{last - idle:.0f} MB above idle (target: {MOST_MEGABYTES}):", verdict(last - idle <= MOST_MEGABYTES)
    )


if __name__ == "__main__":
    main()
