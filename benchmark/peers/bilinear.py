"""The game x'Ay, from the singular values of A."""
import numpy as np
from common import LR, answer

sigma = np.linalg.svd(np.load("A.npy"), compute_uv=False)
answer(1 + 1j * LR * np.concatenate([sigma, -sigma]))
