"""The 20 leading eigenvalues of examples/gan.game, by ARPACK on jitted products."""
import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, and slow those of JAX

import jax
import jax.numpy as jnp
import numpy as np
from common import LR, answer
from jax.nn import softplus
from scipy.sparse.linalg import LinearOperator, eigs

jax.config.update("jax_enable_x64", True)
data = dict(np.load("data.npz"))
real, noise = data["real"].T.copy(), data["noise"].T.copy()  # one sample a row is faster
weights = [data[name] for name in "G1 g1 G2 g2 G3 g3 D1 d1 D2 d2 D3 d3".split()]
point = np.concatenate([w.ravel() for w in weights])
ends = np.cumsum([w.size for w in weights])[:-1]


def network(w, x):
    return jnp.tanh(jnp.tanh(x @ w[0].T + w[1].T) @ w[2].T + w[3].T) @ w[4].T + w[5].T


def generator_loss(g, d):
    return softplus(-network(d, network(g, noise))).mean()


def judge_loss(d, g):
    return (softplus(-network(d, real)) + softplus(network(d, network(g, noise)))).mean()


def step(p):
    parts = [part.reshape(w.shape) for part, w in zip(jnp.split(p, ends), weights)]
    g, d = parts[:6], parts[6:]
    gradients = jax.grad(generator_loss)(g, d) + jax.grad(judge_loss)(d, g)
    return p - LR * jnp.concatenate([v.ravel() for v in gradients])


linear = jax.jit(lambda p: jax.linearize(step, p)[1])(point)  # the primal values, computed once
product = jax.jit(lambda f, u: f(u))
operator = LinearOperator((len(point),) * 2, lambda u: np.asarray(product(linear, u)), dtype=float)
answer(eigs(operator, k=20, ncv=140, tol=1e-8, return_eigenvectors=False))
