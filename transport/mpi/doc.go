// Package mpi is the transport that sends through an MPI library, and so can use InfiniBand.
//
// It needs cgo and the build tag mpi: make build TAGS=mpi. Without the tag, Join says so.
package mpi
