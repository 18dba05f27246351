import os

# Two test workers share the cores; threaded BLAS on small matrices would only slow both.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
