"""The power method on a matrix in strips of rows. Each row adds up to 1, so the largest eigenvalue is 1."""
import sys

import numpy
from mpi4py import MPI

ROWS: int = 300
STEPS: int = 2000

world: MPI.Intracomm = MPI.COMM_WORLD
strip: numpy.ndarray = numpy.random.default_rng(world.rank).random((ROWS, ROWS * world.size))
strip /= strip.sum(axis=1, keepdims=True)
vector: numpy.ndarray = numpy.arange(1.0, ROWS * world.size + 1)
norm: float = 0.0
for _ in range(STEPS):
    part: numpy.ndarray = strip @ vector
    norm = world.allreduce(float(part @ part)) ** 0.5
    world.Allgather(part / norm, vector)
sys.exit(0 if abs(norm - 1) < 1e-9 else 1)
