package program

import (
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/languages/pfortran"
)

var pfortranLanguage = language{
	extensions: []string{".pf", ".pf90", ".f", ".for", ".f77", ".f90"},
	recognises: pfortran.Recognises,
	compile: func(source languages.Source) (languages.Subject, error) {
		program, err := pfortran.Compile(source, pfortran.Auto)
		if err != nil {
			return languages.Subject{}, err
		}
		return program.Subject(), nil
	},
	// Most of a Fortran program's operations are in loops over arrays, and the rest in scalar code between them.
	sample: `
program sample
  real(8) :: x(500), y(500), s
  do k = 1, 20
    do i = 1, 500
      x(i) = x(i) + 0.5d0*(y(i) + k)
    end do
    do i = 1, 500
      s = s + x(i)*x(i)
    end do
    do j = 1, 10
      if (mod(j + k, 3) == 0) m = m + j
      y(j + m/1000) = s/(s + j)
    end do
  end do
end
`,
}
