import os

# Two test workers share the cores; threaded BLAS on small matrices would only slow both.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out browser tests and other slow ones")


def pytest_collection_modifyitems(config, items):
    def slow(item):
        return item.get_closest_marker("slow") or item.path.parent.name in ("browser", "release")

    if config.getoption("quick"):
        config.hook.pytest_deselected(items=list(filter(slow, items)))
        items[:] = [item for item in items if not slow(item)]
