"""Enclosures of a Jacobian's eigenvalues at 64 bits. FLINT raises an error if it cannot isolate them."""
import numpy as np
from common import LR, answer
from flint import acb_mat, ctx

ctx.prec = 64
answer(1 - LR * complex(z) for z in acb_mat(np.load("H.npy").tolist()).eig())
