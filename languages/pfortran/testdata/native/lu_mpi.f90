! The algorithm of examples/pfortran/lu.pf, written directly with MPI.
program lu
  use mpi
  implicit none
  integer, parameter :: n = 300
  real(8), save :: a(n, n)
  real(8) :: column(n), logdet, t
  integer :: i, j, k, mine, owner, local, pivot, sign, me, p, ierror
  call mpi_init(ierror)
  call mpi_comm_rank(mpi_comm_world, me, ierror)
  call mpi_comm_size(mpi_comm_world, p, ierror)
  if (me == 0) print '(a, i0)', 'LU of order ', n
  mine = (n - me + p - 1)/p
  do local = 1, mine
    j = (local - 1)*p + me + 1
    do i = 1, n
      a(i, local) = mod(mod(48271_8*(i*n + j), 2147483647_8)**2, 1000003_8)/1000003d0 - 0.5d0
    end do
  end do
  logdet = 0
  sign = 1
  do k = 1, n
    owner = mod(k - 1, p)
    local = (k - 1)/p + 1
    if (me == owner) pivot = k - 1 + maxloc(abs(a(k:n, local)), 1)
    call mpi_bcast(pivot, 1, mpi_integer, owner, mpi_comm_world, ierror)
    if (pivot /= k) sign = -sign
    do j = 1, mine
      t = a(k, j)
      a(k, j) = a(pivot, j)
      a(pivot, j) = t
    end do
    if (me == owner) then
      a(k + 1:n, local) = a(k + 1:n, local)/a(k, local)
      column(k:n) = a(k:n, local)
    end if
    call mpi_bcast(column(k), n - k + 1, mpi_double_precision, owner, mpi_comm_world, ierror)
    if (column(k) < 0) sign = -sign
    logdet = logdet + log(abs(column(k)))
    do j = (k - me + p - 1)/p + 1, mine
      t = a(k, j)
      do i = k + 1, n
        a(i, j) = a(i, j) - column(i)*t
      end do
    end do
  end do
  if (me == 0) print '(a, i0, a, f0.6)', 'sign ', sign, ', log determinant ', logdet
  call mpi_finalize(ierror)
end program lu
