"""A Jacobian of the field, from a file."""
import numpy as np
from common import LR, answer

answer(1 - LR * np.linalg.eigvals(np.load("H.npy")))
