package launcher

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/gongbench/gong/transport/launch/internal/control"
)

// A pmi is a connection to a launcher that speaks PMI-1 (Flux RFC 13).
type pmi struct {
	conn  net.Conn
	lines *bufio.Scanner
	// space is the name of the job's key-value space.
	space string
}

// pmiMargin is how long after the deadline for joining the launcher may still answer.
const pmiMargin = 2 * time.Second

// errRefused is a reply with a return code other than 0.
var errRefused = errors.New("the launcher refused")

// A spentError means that the launcher has closed the connection, as it does once any program has finalized.
type spentError struct {
	// job names the launcher's process on this host, or is empty.
	job string
}

func (spentError) Error() string { return "the launcher has closed its PMI connection" }

func openPMI(descriptor int, deadline time.Time) (*pmi, error) {
	conn, err := control.Adopt(descriptor)
	if err != nil {
		return nil, fmt.Errorf("PMI_FD=%d is not the launcher's socket; a wrapper script must leave it open: %w",
			descriptor, err)
	}
	p := &pmi{conn: conn, lines: bufio.NewScanner(conn)}
	if err := conn.SetDeadline(deadline); err != nil {
		return nil, err
	}
	if _, err := p.call("init", "pmi_version=1", "pmi_subversion=1"); err != nil {
		if errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.EOF) {
			return nil, spentError{peerName(conn)}
		}
		return nil, err
	}
	reply, err := p.call("get_my_kvsname")
	p.space = reply["kvsname"]
	return p, err
}

// call makes one request, in one write as Slurm demands. No value may hold a space.
func (p *pmi) call(command string, fields ...string) (map[string]string, error) {
	request := strings.Join(append([]string{"cmd=" + command}, fields...), " ") + "\n"
	if _, err := p.conn.Write([]byte(request)); err != nil {
		return nil, fmt.Errorf("PMI %s: %w", command, err)
	}
	if !p.lines.Scan() {
		return nil, fmt.Errorf("no reply to PMI %s, so some rank may never have started: %w", command,
			cmp.Or(p.lines.Err(), io.EOF))
	}
	reply := map[string]string{}
	for field := range strings.FieldsSeq(p.lines.Text()) {
		key, value, _ := strings.Cut(field, "=")
		reply[key] = value
	}
	if code, given := reply["rc"]; given && code != "0" {
		return nil, fmt.Errorf("PMI %s: %w (code %s)", command, errRefused, code)
	}
	return reply, nil
}

func (p *pmi) get(key string) (string, error) {
	reply, err := p.call("get", "kvsname="+p.space, "key="+key)
	return reply["value"], err
}

// broadcast gives every rank the value that rank 0 passes.
func (p *pmi) broadcast(rank int, value string) (string, error) {
	const key = "gong-ticket"
	if rank == 0 {
		if _, err := p.call("put", "kvsname="+p.space, "key="+key, "value="+value); err != nil {
			return "", err
		}
	}
	if _, err := p.call("barrier_in"); err != nil {
		return "", err
	}
	return p.get(key)
}

// last makes the process's last request.
func (p *pmi) last(command string, fields ...string) {
	if p.conn.SetDeadline(time.Now().Add(time.Second)) == nil {
		_, _ = p.call(command, fields...) // the process is exiting, whatever the launcher says
	}
}

// awaitNames names the ranks that never start, which a PMI barrier would wait for without saying who is missing.
// Published names can be looked up with no barrier: rank 0 looks for everyone's, and rank 1 for rank 0's.
func (l *Launcher) awaitNames(ctx context.Context) error {
	service := func(rank int) string { return fmt.Sprintf("service=gong-%s-%d", l.pmi.space, rank) }
	if _, err := l.pmi.call("publish_name", service(l.Rank), "port="+Host()); errors.Is(err, errRefused) {
		return nil // a launcher without a name service still has the barrier
	} else if err != nil {
		return err
	}
	var missing []int
	for rank := range l.Size {
		if l.Rank == 0 || l.Rank == 1 && rank == 0 {
			missing = append(missing, rank)
		}
	}
	for pause := time.Millisecond; len(missing) > 0; pause = min(2*pause, 200*time.Millisecond) {
		if ctx.Err() != nil {
			l.guessHosts()
			return l.NeverJoined(missing)
		}
		time.Sleep(pause)
		var still []int
		for _, rank := range missing {
			reply, err := l.pmi.call("lookup_name", service(rank))
			switch {
			case err != nil && !errors.Is(err, errRefused):
				return err
			case reply["port"] == "":
				still = append(still, rank)
			default:
				l.hosts[rank] = reply["port"]
			}
		}
		missing = still
	}
	return nil
}

// mappingBlock matches each (first node, nodes, ranks on each) of PMI_process_mapping.
var mappingBlock = regexp.MustCompile(`\((\d+),(\d+),(\d+)\)`)

// guessHosts gives each rank that has not started the host of another on its node, or else the node's number.
func (l *Launcher) guessHosts() {
	mapping, _ := l.pmi.get("PMI_process_mapping") // optional, and only for the message
	nodes := nodesOfRanks(mapping, l.Size)
	names := map[int]string{}
	for rank, node := range nodes {
		if host, known := l.hosts[rank]; known {
			names[node] = host
		} else if names[node] == "" {
			names[node] = fmt.Sprintf("host number %d of the launcher's list", node+1)
		}
	}
	for rank, node := range nodes {
		l.hosts[rank] = names[node]
	}
}

// nodesOfRanks expands PMI_process_mapping, whose blocks repeat until every rank is placed.
func nodesOfRanks(mapping string, size int) (nodes []int) {
	for _, block := range mappingBlock.FindAllStringSubmatch(mapping, -1) {
		first, count, each := number(block[1]), number(block[2]), number(block[3])
		for i := 0; i < count*each && len(nodes) < size; i++ {
			nodes = append(nodes, first+i/each)
		}
	}
	for i := 0; len(nodes) > 0 && len(nodes) < size; i++ {
		nodes = append(nodes, nodes[i])
	}
	return nodes
}
