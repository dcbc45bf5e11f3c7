! The algorithm of examples/pfortran/jacobi.pf, written directly with MPI.
program jacobi
  use mpi
  implicit none
  integer, parameter :: n = 200, sweeps = 200
  real(8), save :: u(0:n + 1, 0:n + 1) = 0, v(n, n)
  real(8) :: change, local, global
  integer :: i, j, mine, sweep, me, p, left, right, ierror
  call mpi_init(ierror)
  call mpi_comm_rank(mpi_comm_world, me, ierror)
  call mpi_comm_size(mpi_comm_world, p, ierror)
  if (me == 0) print '(a, i0)', 'Jacobi on a plate of side ', n
  left = merge(me - 1, mpi_proc_null, me > 0)
  right = merge(me + 1, mpi_proc_null, me < p - 1)
  mine = (me + 1)*n/p - me*n/p
  u(0, 1:mine) = 100
  do sweep = 1, sweeps
    call mpi_sendrecv(u(1, mine), n, mpi_double_precision, right, 0, u(1, 0), n, mpi_double_precision, left, 0, &
                      mpi_comm_world, mpi_status_ignore, ierror)
    call mpi_sendrecv(u(1, 1), n, mpi_double_precision, left, 1, u(1, mine + 1), n, mpi_double_precision, right, 1, &
                      mpi_comm_world, mpi_status_ignore, ierror)
    change = 0
    do j = 1, mine
      do i = 1, n
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
        change = max(change, abs(v(i, j) - u(i, j)))
      end do
    end do
    u(1:n, 1:mine) = v(:, 1:mine)
    local = change
    call mpi_allreduce(local, global, 1, mpi_double_precision, mpi_max, mpi_comm_world, ierror)
  end do
  if (me == 0) print '(a, f12.9)', 'last change', global
  call mpi_finalize(ierror)
end program jacobi
