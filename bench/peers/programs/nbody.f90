! Gravity between all pairs of bodies. Each rank's bodies travel round a ring, and the total momentum must stay 0.
program nbody
  use mpi_f08
  implicit none
  integer, parameter :: bodies = 256, steps = 400
  double precision, parameter :: tick = 1d-5, softening = 1d-2
  double precision :: place(3, bodies), speed(3, bodies), visitors(3, bodies), apart(3), own(3), momentum(3), square
  integer :: rank, ranks, step, turn, i, j

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  do i = 1, bodies
    place(:, i) = sin([1d0, 2.3d0, 3.7d0] * (rank * bodies + i))
  end do
  speed = 0
  do step = 1, steps
    visitors = place
    do turn = 1, ranks
      if (turn > 1) call MPI_Sendrecv_replace(visitors, 3 * bodies, MPI_DOUBLE_PRECISION, modulo(rank + 1, ranks), 0, &
                                              modulo(rank - 1, ranks), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
      do i = 1, bodies
        do j = 1, bodies
          apart = visitors(:, j) - place(:, i)
          square = sum(apart**2) + softening
          speed(:, i) = speed(:, i) + tick / (square * sqrt(square)) * apart
        end do
      end do
    end do
    place = place + tick * speed
    own = sum(speed, dim=2)
    call MPI_Allreduce(own, momentum, 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
  end do
  call MPI_Finalize()
  if (.not. (maxval(abs(momentum)) < 1d-8 .and. maxval(abs(speed)) > 1d-3)) stop 1
end program
