"""A dense non-zero-sum game, differentiated by JAX."""
import jax
import jax.numpy as jnp
import numpy as np
from common import LR, answer, newton

jax.config.update("jax_enable_x64", True)
data = jax.device_put(dict(np.load("data.npz")))


def field(p, d):
    x, y = jnp.split(p, 2)
    f = lambda x: x @ d["A"] @ y + 0.05 * jnp.log(jnp.cosh(d["P"] @ x)).sum() + d["b"] @ x
    g = lambda y: -x @ d["B"] @ y + 0.05 * jnp.log(jnp.cosh(d["Q"] @ y)).sum()
    return jnp.concatenate([jax.grad(f)(x), jax.grad(g)(y)])


v, dv = jax.jit(field), jax.jit(jax.jacfwd(field))
h = newton(lambda p: v(p, data), lambda p: dv(p, data), np.zeros(2 * len(data["b"])))
answer(1 - LR * np.linalg.eigvals(h))
