package models

import (
	"errors"
	"fmt"
)

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// InputErrorf formats an error and marks it as caused by the user's flags or files.
func InputErrorf(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

// IsInputError reports whether the user's flags or files caused err.
func IsInputError(err error) bool { return errors.As(err, new(inputError)) }
