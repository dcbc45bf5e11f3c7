// Package usage marks the errors that bad flags or input cause. Commands exit with status 2 for them.
package usage

import "github.com/gongbench/gong/models"

// Errorf formats an error and marks it as caused by the user's input.
func Errorf(format string, args ...any) error { return models.InputErrorf(format, args...) }

// Is reports whether the user's input caused err.
func Is(err error) bool { return models.IsInputError(err) }
