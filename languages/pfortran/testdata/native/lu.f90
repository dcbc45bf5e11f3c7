! The sequential twin of examples/pfortran/lu.pf.
program lu
  implicit none
  integer, parameter :: n = 300
  real(8), save :: a(n, n)
  real(8) :: column(n), logdet, t
  integer :: i, j, k, pivot, sign
  print '(a, i0)', 'LU of order ', n
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(mod(48271_8*(i*n + j), 2147483647_8)**2, 1000003_8)/1000003d0 - 0.5d0
    end do
  end do
  logdet = 0
  sign = 1
  do k = 1, n
    pivot = k - 1 + maxloc(abs(a(k:n, k)), 1)
    if (pivot /= k) sign = -sign
    do j = 1, n
      t = a(k, j)
      a(k, j) = a(pivot, j)
      a(pivot, j) = t
    end do
    a(k + 1:n, k) = a(k + 1:n, k)/a(k, k)
    column(k:n) = a(k:n, k)
    if (column(k) < 0) sign = -sign
    logdet = logdet + log(abs(column(k)))
    do j = k + 1, n
      t = a(k, j)
      do i = k + 1, n
        a(i, j) = a(i, j) - column(i)*t
      end do
    end do
  end do
  print '(a, i0, a, f0.6)', 'sign ', sign, ', log determinant ', logdet
end program lu
