"""Rank 0 sends 3 buffers of 100 bytes and a pickled object to rank 1."""
from mpi4py import MPI

world = MPI.COMM_WORLD
for _ in range(3):
    if world.rank == 0:
        world.Send(bytearray(100), dest=1)
    else:
        world.Recv(bytearray(100))
if world.rank == 0:
    world.send({"answer": 42}, dest=1)
else:
    assert world.recv() == {"answer": 42}
