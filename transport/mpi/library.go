//go:build mpi

package mpi

/*
#include <mpi.h>
#include <unistd.h>

// Results come back by value, since a pointer handed to C would move its variable to Go's heap.
typedef struct { int error, done; MPI_Request request; } operation;
typedef struct { int error, found, source, tag, length; MPI_Message message; } arrival;
typedef struct { int error, threads, rank, size; MPI_Comm data, control; } world;

static world start(void) {
	world w = {0};
	(void)((w.error = MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &w.threads))
		|| (w.error = MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN))
		|| (w.error = MPI_Comm_rank(MPI_COMM_WORLD, &w.rank))
		|| (w.error = MPI_Comm_size(MPI_COMM_WORLD, &w.size))
		|| (w.error = MPI_Comm_dup(MPI_COMM_WORLD, &w.data))
		|| (w.error = MPI_Comm_dup(MPI_COMM_WORLD, &w.control)));
	return w;
}

static operation test(operation o) {
	if (!o.error) o.error = MPI_Test(&o.request, &o.done, MPI_STATUS_IGNORE);
	return o;
}

static operation start_send(char *buffer, int length, int to, int tag, MPI_Comm comm) {
	operation o = {0};
	o.error = MPI_Isend(buffer, length, MPI_BYTE, to, tag, comm, &o.request);
	return test(o);
}

static arrival probe(MPI_Comm comm) {
	arrival a = {0};
	MPI_Status status;
	a.error = MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &a.found, &a.message, &status);
	if (!a.error && a.found) {
		a.source = status.MPI_SOURCE;
		a.tag = status.MPI_TAG;
		a.error = MPI_Get_count(&status, MPI_BYTE, &a.length);
	}
	return a;
}

static operation start_receive(char *buffer, arrival a) {
	operation o = {0};
	o.error = MPI_Imrecv(buffer, a.length, MPI_BYTE, &a.message, &o.request);
	return test(o);
}

static int largest(int *value) { return MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD); }
static int gather(char *own, int length, char *all) {
	return MPI_Allgather(own, length, MPI_BYTE, all, length, MPI_BYTE, MPI_COMM_WORLD);
}
static void end_all(int code) { MPI_Abort(MPI_COMM_WORLD, code); }
*/
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"
)

type (
	communicator = C.MPI_Comm
	operation    C.operation
	arrival      C.arrival
)

func check(code C.int) error {
	if code == C.MPI_SUCCESS {
		return nil
	}
	var text [C.MPI_MAX_ERROR_STRING]C.char
	var length C.int
	C.MPI_Error_string(code, &text[0], &length)
	return fmt.Errorf("MPI: %s", C.GoStringN(&text[0], length))
}

type world struct {
	rank, size    int
	data, control communicator
}

func initialize() (world, error) {
	w := C.start()
	err := check(w.error)
	if err == nil && w.threads < C.MPI_THREAD_SERIALIZED {
		err = errors.New("this MPI library does not offer MPI_THREAD_SERIALIZED: build with another, " +
			"or use --transport tcp")
	}
	return world{int(w.rank), int(w.size), w.data, w.control}, err
}

func finalize() error { return check(C.MPI_Finalize()) }

func abort(code int) { C.end_all(C.int(code)) }

func first(buffer []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(buffer))) }

// allGather returns every worker's text, padded with spaces.
func (w world) allGather(text []byte) ([][]byte, error) {
	length := C.int(len(text))
	if err := check(C.largest(&length)); err != nil {
		return nil, err
	}
	text = append(text, bytes.Repeat([]byte{' '}, int(length)-len(text))...)
	all := make([]byte, w.size*len(text))
	err := check(C.gather(first(text), length, first(all)))
	return slices.Collect(slices.Chunk(all, len(text))), err
}

func startSend(comm communicator, to, tag int, body []byte) operation {
	return operation(C.start_send(first(body), C.int(len(body)), C.int(to), C.int(tag), comm))
}

func probe(comm communicator) (a arrival, found bool, err error) {
	a = arrival(C.probe(comm))
	return a, a.found != 0, check(a.error)
}

func (a arrival) envelope() (source, tag, length int) {
	return int(a.source), int(a.tag), int(a.length)
}

func (a arrival) startReceive(into []byte) operation {
	return operation(C.start_receive(first(into), C.arrival(a)))
}

func (o *operation) complete() bool { return o.done != 0 }

func (o *operation) err() error { return check(o.error) }

func (o *operation) test() {
	if !o.complete() {
		*o = operation(C.test(C.operation(*o)))
	}
}

// sleep is finer than time.Sleep, which takes a millisecond in an idle process.
func sleep(d time.Duration) { C.usleep(C.useconds_t(d.Microseconds())) }
