package launcher

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gongbench/gong/models/excerpt"
)

// connectToPMIPort serves mpiexec -pmi-port, which gives a rank an address and an id in place of a socket, its rank and
// the size. It fetches those three and sets their usual variables, for Gong and for an MPI library alike.
func connectToPMIPort(limit time.Duration) error {
	address, id := os.Getenv("PMI_PORT"), os.Getenv("PMI_ID")
	if address == "" || id == "" || os.Getenv("PMI_FD") != "" || os.Getenv("OMPI_COMM_WORLD_RANK") != "" {
		return nil
	}
	variables, err := introduce(address, id, limit)
	if err != nil {
		return fmt.Errorf("cannot reach the launcher at PMI_PORT=%s: %w: leave out mpiexec's -pmi-port, "+
			"or unset the variable if no launcher set it", excerpt.Of(address), err)
	}
	for name, value := range variables {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return errors.Join(err, os.Unsetenv("PMI_PORT"), os.Unsetenv("PMI_ID"))
}

func introduce(address, id string, limit time.Duration) (variables map[string]string, err error) {
	conn, err := net.DialTimeout("tcp", address, limit)
	if err != nil {
		return nil, err
	}
	defer conn.Close() //nolint:errcheck // PMI_FD is a copy.
	if err := conn.SetDeadline(time.Now().Add(limit)); err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(conn, "cmd=initack pmiid=%s\n", id); err != nil {
		return nil, err
	}
	// The launcher answers with initack, and then sets the size, the rank and the debugging level.
	variables = map[string]string{}
	for lines := bufio.NewScanner(conn); variables["PMI_DEBUG"] == ""; {
		if !lines.Scan() {
			return nil, errors.Join(errors.New("it did not tell this process its rank"), lines.Err())
		}
		if setting, ok := strings.CutPrefix(lines.Text(), "cmd=set "); ok {
			name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
			variables["PMI_"+strings.ToUpper(name)] = value
		}
	}
	descriptor, err := inheritableCopy(conn.(*net.TCPConn))
	variables["PMI_FD"] = strconv.Itoa(descriptor)
	return variables, err
}

// inheritableCopy returns a descriptor like the one that a launcher passes: blocking, and open in child processes.
func inheritableCopy(conn *net.TCPConn) (descriptor int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	failed := raw.Control(func(own uintptr) { descriptor, err = syscall.Dup(int(own)) })
	if failed != nil || err != nil {
		return 0, errors.Join(failed, err)
	}
	return descriptor, syscall.SetNonblock(descriptor, false)
}
