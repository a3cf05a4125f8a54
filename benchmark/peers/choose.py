"""The k and alpha with the lowest worst rate, for a quadratic game whose field may be 10% weaker or stronger."""

import json

import numpy as np
from numpy.typing import NDArray

LR, MARGIN, MOST_GROWTH = 0.1, 0.1, 10

data = np.load("data.npz")
a, p, q = data["A"], data["P"], data["Q"]
mu = np.linalg.eigvals(np.block([[p + p.T, a], [-a.T, q + q.T]]))
values = (1 - LR * np.outer(np.linspace(1 - MARGIN, 1 + MARGIN, 9), mu[mu.imag >= 0])).ravel()

critical = values[np.abs(values) >= 1]
last = min(2 * np.pi / np.abs(np.angle(critical)).max(), np.log(MOST_GROWTH) / np.log(np.abs(values).max()))
periods = np.arange(1, int(last) + 1)
change = np.exp(np.outer(periods, np.log(values))) - 1
linear, square = 2 * change.real, np.abs(change) ** 2


def worst(alpha: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the largest |1 + alpha (value^k - 1)|^2 of each period, which is convex in its alpha."""
    return np.asarray(1 + alpha * (linear + alpha[:, None] * square).max(axis=1))


low, high = np.full(len(periods), 1), np.full(len(periods), 999)
for _ in range(10):  # bisect on the slope, in thousandths
    middle = (low + high) // 2
    falls = worst((middle + 1) / 1000) < worst(middle / 1000)
    low, high = np.where(falls, np.minimum(middle + 1, high), low), np.where(falls, high, middle)
rates = worst(low / 1000) ** (0.5 / periods)
best = rates.argmin()
setting = {"k": int(periods[best]), "alpha": low[best] / 1000, "worst_rate": rates[best]}
print(json.dumps({"points": [{"recommended": setting}]}))
