"""Eq. 9 with its derivatives typed in. Arguments: eps and the start x, y."""
import sys

import numpy as np
from common import LR, answer, newton

eps, *start = map(float, sys.argv[1:])


def field(p):
    x, y = p
    s = 1 / (1 + 2 * np.exp(x * y))
    return [s * y, -s * x - eps * (y**3 - y)]


def jacobian(p):
    x, y = p
    s = 1 / (1 + 2 * np.exp(x * y))
    d = s * (s - 1)
    return [[d * y * y, s + d * x * y], [-s - d * x * y, -d * x * x - eps * (3 * y * y - 1)]]


answer(1 - LR * np.linalg.eigvals(newton(field, jacobian, np.array(start))))
