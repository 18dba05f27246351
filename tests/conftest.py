import os

# Two test workers share the cores; threaded BLAS on small matrices would only slow both.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out browser tests and other slow ones")
    parser.addoption("--exhaustive", action="store_true", help="add what is too slow for CI")


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        if item.get_closest_marker("exhaustive"):
            return config.getoption("exhaustive")
        slow = item.get_closest_marker("slow") or item.path.parent.name in ("browser", "release")
        return not (slow and config.getoption("quick"))

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
