// Package usage marks the errors that bad flags or input cause. Commands exit with status 2 for them.
package usage

import (
	"errors"
	"fmt"
)

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// Errorf formats an error and marks it as caused by the user's input.
func Errorf(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

// Is reports whether the user's input caused err.
func Is(err error) bool {
	var input inputError
	return errors.As(err, &input)
}
