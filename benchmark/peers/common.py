"""What the peers share: Newton's method, Theorem 4 and the form of the answer."""
import json
import math

LR = 0.1


def newton(field, jacobian, x):
    """Return the Jacobian at the zero of the field that is reached from x."""
    import numpy as np

    for _ in range(50):
        v, h = np.asarray(field(x)), np.asarray(jacobian(x))
        if np.abs(v).max() < 1e-12:
            return h
        x = x - np.linalg.solve(h, v)
    raise SystemExit("Newton's method did not converge")


def root(f, lo, hi):
    """Bisect an increasing f, which is quicker than importing SciPy."""
    for _ in range(60):
        mid = (lo + hi) / 2
        lo, hi = (mid, hi) if f(mid) < 0 else (lo, mid)
    return lo


def theorem4(values):
    critical = [z for z in values if abs(z) >= 1]
    if not critical or any(abs(z.imag) < 1e-12 for z in critical):
        return {}
    c = math.log(max(map(abs, critical)))
    angles = [abs(math.atan2(z.imag, z.real)) for z in critical]
    low, high = min(angles), max(angles)
    turn = lambda k: math.acos(math.exp(-c * k))
    return {
        "beta1": root(lambda k: k * low - turn(k), 0, math.pi / 2 / low),
        "beta2": root(lambda k: k * high + turn(k) - 2 * math.pi, 0, 2 * math.pi / high),
    }


def answer(values):
    """Print the eigenvalues of J and (beta1, beta2) as lacheck's JSON does."""
    values = [complex(z) for z in values]
    eigenvalues = [{"re": z.real, "im": z.imag} for z in values]
    print(json.dumps({"points": [{"eigenvalues": eigenvalues, "theorem4": theorem4(values)}]}))
