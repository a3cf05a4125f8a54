"""Eq. 9 differentiated by JAX. Arguments: eps and the start x, y."""
import sys

import jax
import jax.numpy as jnp
import numpy as np
from common import LR, answer, newton

jax.config.update("jax_enable_x64", True)
eps, *start = map(float, sys.argv[1:])


def loss(p):
    x, y = p
    return -jnp.log(2 + jnp.exp(-x * y)) + eps * (-(y**2) / 2 + y**4 / 4)


def field(p):
    return jax.grad(loss)(p) * np.array([1, -1])


h = newton(jax.jit(field), jax.jit(jax.jacfwd(field)), np.array(start))
answer(1 - LR * np.linalg.eigvals(h))
