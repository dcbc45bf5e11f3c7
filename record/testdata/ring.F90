! Each of 2 ranks sends 5 messages of 80 bytes, through the binding that the preprocessor chooses.
program ring
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
#if BINDING == 3
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: reversed
#else
  integer :: requests(2), reversed
#endif
  integer :: rank, step, error
  double precision :: sent(10), received(10)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error)
  sent = rank + 1
  do step = 1, 5
    call MPI_Irecv(received, 10, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, step, reversed, requests(1), error)
    call MPI_Isend(sent, 10, MPI_DOUBLE_PRECISION, rank, step, reversed, requests(2), error)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  end do
  call MPI_Allreduce(MPI_IN_PLACE, received, 10, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (any(received /= 3)) stop 1
end program
