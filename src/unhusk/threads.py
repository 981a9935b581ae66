"""One page is too little work to share out: BLAS threads only cost start-up time and take the workers' cores."""

ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""Environment variables that must be set before NumPy loads."""
