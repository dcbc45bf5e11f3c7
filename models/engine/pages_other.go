//go:build !linux

package engine

func allocate[T any](n int) []T { return make([]T, n) }
