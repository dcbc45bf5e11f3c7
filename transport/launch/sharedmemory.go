package launch

import (
	"context"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport/shm"
)

// shareMemory has all workers map the shm transport's memory. The supervisor is on the host of worker 0.
func (s *supervisor) shareMemory(ctx context.Context) error {
	for worker, share := range s.shares {
		if share.Host != s.shares[0].Host {
			return usage.Errorf("shm needs all ranks on one host, but rank 0 is on %s and rank %d on %s: choose "+
				"--transport tcp",
				s.shares[0].Host, worker, share.Host)
		}
	}
	memory, err := shm.Create(len(s.links))
	if err != nil {
		return err
	}
	defer memory.Close() //nolint:errcheck // The workers' mappings outlast it.
	_, err = s.ask(ctx, s.allWorkers(), func(worker int) request {
		return request{Operation: mapMemory, Addresses: []string{memory.Path()}, Number: worker, Workers: len(s.links)}
	})
	return err
}
