package launcher

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/transport/tcp"
)

// SecretVariable holds the run's secret where the launcher cannot carry it.
const SecretVariable = "GONG_SECRET"

// A channel is how the other ranks learn the contact: rank 0's address and the secret.
type channel int

const (
	byPMI channel = iota
	byEnvironment
	byLocalSocket
)

// Check refuses a launch whose ranks could not find or trust each other. All ranks come to the same conclusion.
func (l *Launcher) Check(s Settings) error {
	_, err := l.channel(s)
	return err
}

func (l *Launcher) channel(s Settings) (channel, error) {
	secret := l.getenv(SecretVariable)
	switch {
	case l.getenv("PMI_FD") != "" && (l.Name == Hydra || l.Name == SlurmPMI2) && !l.pmiSpent:
		return byPMI, nil
	case l.pmiSpent && l.Name == Hydra && (!l.oneNode || l.job == "") && (secret == "" || s.Address == ""):
		return 0, usage.Errorf("an earlier program of this job has used up the launcher's PMI connection: "+
			"start each run with its own mpiexec, or export %s and add --address HOST, naming the first host",
			SecretVariable)
	case l.oneNode && (secret == "" || s.Address == ""):
		return byLocalSocket, nil
	case secret == "":
		pass := ""
		if l.Name == OpenMPI {
			pass = ", and give mpirun -x " + SecretVariable
		}
		return 0, usage.Errorf("a run on several nodes needs a secret, so that only its own ranks can join: "+
			"add this line to the job script%s\n"+
			"    export %s=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')", pass, SecretVariable)
	case s.Address == "" && l.hosts[0] == "":
		return 0, usage.Errorf("on several nodes this launcher cannot tell the ranks where rank 0 is: " +
			"add --address HOST, naming the first host")
	}
	return byEnvironment, nil
}

// A Rendezvous is where rank 0 waits for the others. It accepts only those that prove the secret.
type Rendezvous struct {
	net.Listener
	Secret string
	offer  io.Closer
}

// Close stops listening.
func (m *Rendezvous) Close() error {
	if m.offer != nil {
		return errors.Join(m.offer.Close(), m.Listener.Close())
	}
	return m.Listener.Close()
}

// Listen makes rank 0 listen, and lets the other ranks know where. The context must have a deadline.
func (l *Launcher) Listen(ctx context.Context, s Settings) (*Rendezvous, error) {
	via, err := l.open(ctx, s)
	if err != nil {
		return nil, err
	}
	m := &Rendezvous{Secret: rand.Text()}
	host, port := splitAddress(s.Address)
	switch {
	case via == byEnvironment:
		m.Secret = l.getenv(SecretVariable)
		host, port = l.agreedAddress(s)
	case host == "" && l.oneNode:
		host, err = s.OwnIP("127.0.0.1")
	case host == "":
		host, err = s.OwnIP("")
	}
	if err != nil {
		return nil, err
	}
	// A host's own name often leads it to loopback, which the others could not reach.
	bound := ""
	if net.ParseIP(host) != nil || host == "localhost" {
		bound = host
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(bound, cmp.Or(port, "0")))
	if err != nil {
		return nil, fmt.Errorf("rank 0 on %s cannot listen: %w: "+
			"choose one of its addresses and a free port with --address HOST:PORT", Host(), err)
	}
	m.Listener = tcp.Guard(listener, m.Secret)
	contact := m.Secret + "@" + net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	switch via {
	case byPMI:
		_, err = l.throughPMI(ctx, contact)
	case byLocalSocket:
		m.offer, err = l.offerLocally(contact)
	}
	if err != nil {
		return nil, errors.Join(err, m.Listener.Close())
	}
	return m, nil
}

// Connect connects any other rank to rank 0, and returns the secret. The context must have a deadline.
func (l *Launcher) Connect(ctx context.Context, s Settings) (conn net.Conn, secret string, err error) {
	via, err := l.open(ctx, s)
	if err != nil {
		return nil, "", err
	}
	if host, _ := splitAddress(s.Address); host != "" {
		l.hosts[0] = host
	}
	var contact string
	switch via {
	case byPMI:
		contact, err = l.throughPMI(ctx, "")
	case byLocalSocket:
		contact, err = l.fetchLocally(ctx)
	case byEnvironment:
		contact = l.getenv(SecretVariable) + "@" + net.JoinHostPort(l.agreedAddress(s))
	}
	if err != nil {
		return nil, "", err
	}
	at := strings.LastIndex(contact, "@")
	if at < 0 {
		return nil, "", l.NeverJoined([]int{0})
	}
	secret, address := contact[:at], contact[at+1:]
	conn, err = l.reach(ctx, func() (net.Conn, error) { return tcp.Dial(ctx, "tcp", address, secret) })
	return conn, secret, err
}

// open comes before anything else that can fail: Hydra ends the job on an exit only once PMI has started.
func (l *Launcher) open(ctx context.Context, s Settings) (channel, error) {
	via, err := l.channel(s)
	if err == nil && via == byPMI {
		// The margin lets awaitNames end first, and name who is missing.
		deadline, _ := ctx.Deadline()
		l.pmi, err = openPMI(number(l.getenv("PMI_FD")), deadline.Add(pmiMargin))
	}
	if spent, ok := errors.AsType[spentError](err); ok {
		if l.pmiSpent = true; l.oneNode {
			l.job = cmp.Or(l.job, spent.job)
		}
		return l.channel(s)
	}
	return via, err
}

func (l *Launcher) throughPMI(ctx context.Context, contact string) (string, error) {
	if err := l.awaitNames(ctx); err != nil {
		return "", err
	}
	return l.pmi.broadcast(l.Rank, contact)
}

// agreedAddress is where every rank expects rank 0 without being told. The port lies below the ephemeral ones.
func (l *Launcher) agreedAddress(s Settings) (host, port string) {
	const firstPort, ports = 20000, 10000
	host, port = splitAddress(s.Address)
	return cmp.Or(host, l.hosts[0]), cmp.Or(port, fmt.Sprint(firstPort+crc32.ChecksumIEEE([]byte(l.job))%ports))
}

func splitAddress(address string) (host, port string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return strings.Trim(address, "[]"), ""
	}
	return host, port
}

// NeverJoined is the error for ranks that were waited for in vain.
func (l *Launcher) NeverJoined(ranks []int) error {
	const most = 8
	var names []string
	for _, rank := range ranks[:min(most, len(ranks))] {
		names = append(names, l.Describe(rank))
	}
	if len(ranks) > most {
		names = append(names, fmt.Sprintf("and %d more", len(ranks)-most))
	}
	return fmt.Errorf("%s never joined the run: not started, out of reach (see --interface and --address), "+
		"or slower to start than --silence allows",
		strings.Join(names, ", "))
}
