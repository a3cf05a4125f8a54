"""The versions behind the figures."""
import platform

import flint
import jax
import numpy
import scipy
from threadpoolctl import threadpool_info

blas = next(b for b in threadpool_info() if b["user_api"] == "blas")
print(
    f"Python {platform.python_version()}, NumPy {numpy.__version__} on {blas['internal_api']} {blas['version']}"
    f" ({blas.get('architecture', 'default')} kernels), SciPy {scipy.__version__}, JAX {jax.__version__},"
    f" python-flint {flint.__version__}."
)
