! The sequential twin of examples/pfortran/jacobi.pf.
program jacobi
  implicit none
  integer, parameter :: n = 200, sweeps = 200
  real(8), save :: u(0:n + 1, 0:n + 1), v(n, n)
  ! Without volatile, the compiler could skip the change in all sweeps but the last.
  real(8), volatile :: last
  real(8) :: change
  integer :: i, j, sweep
  print '(a, i0)', 'Jacobi on a plate of side ', n
  u = 0
  u(0, 1:n) = 100
  do sweep = 1, sweeps
    change = 0
    do j = 1, n
      do i = 1, n
        v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
        change = max(change, abs(v(i, j) - u(i, j)))
      end do
    end do
    u(1:n, 1:n) = v
    last = change
  end do
  print '(a, f12.9)', 'last change', last
end program jacobi
