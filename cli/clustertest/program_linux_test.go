package clustertest

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// checkRing checks ring's output, given the host of each rank.
func checkRing(t *testing.T, output string, hosts ...string) {
	t.Helper()
	var want []string
	for rank, host := range hosts {
		want = append(want, fmt.Sprintf("rank %d of %d on %s got %d\n", rank, len(hosts), host,
			(rank+len(hosts)-1)%len(hosts)))
	}
	if got := slices.Sorted(strings.Lines(output)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func (s site) hosts() (hosts []string) {
	for rank := range s.ranks {
		hosts = append(hosts, s.host(rank))
	}
	return hosts
}

func TestOwnProgram(t *testing.T) {
	everySite(t, 4, func(t *testing.T, s site) { checkRing(t, s.start(t, "ring").succeed(), s.hosts()...) })
}

func TestHydraWithAPortForPMI(t *testing.T) {
	for _, s := range []site{{hydra, 1, nil}, {hydra, 3, nil}, {hydra, 4, firstNodes(2)}} {
		t.Run(s.String(), func(t *testing.T) {
			s.need(t)
			t.Parallel()
			script := strings.Replace(s.script(fmt.Sprint("ring --p ", s.ranks)), " -n ", " -pmi-port -n ", 1)
			checkRing(t, start(t, t.TempDir(), script).succeed(), s.hosts()...)
		})
	}
}

func TestSeveralRunsInOneJob(t *testing.T) {
	for _, l := range launchers {
		s := site{l, 2, nil}
		t.Run(s.String(), func(t *testing.T) {
			s.need(t)
			t.Parallel()
			if output := s.start(t, "sh -c 'ring && ring && ring'").succeed(); strings.Count(output, "of 2 on") != 6 {
				t.Errorf("got:\n%s", output)
			}
		})
	}
	t.Run("hydra on 2 nodes", func(t *testing.T) {
		s := site{hydra, 2, firstNodes(2)}
		s.need(t)
		t.Parallel()
		const twice = "sh -c 'ring && ring --address node1:7100'"
		if j := s.start(t, twice); j.wait() == 0 || !strings.Contains(j.output(), "used up the launcher's PMI") {
			t.Errorf("with no secret:\n%s", j.output())
		}
		output := start(t, t.TempDir(), "export GONG_SECRET=one; "+s.script(twice)).succeed()
		if strings.Count(output, "of 2 on") != 4 {
			t.Errorf("got:\n%s", output)
		}
	})
}

// In the shell of srun --pty, a command runs alone, and a step that the shell starts still has its ranks.
func TestInteractiveStep(t *testing.T) {
	s := site{slurm, 2, nil}
	s.need(t)
	need(t, "script (bsdutils)")
	t.Parallel()
	folder := t.TempDir()
	const commands = `[ $SLURM_PROCID = 0 ] || exit 0
		ring --p 3 >alone
		srun --overlap -n 2 ring >direct
		srun --overlap -n 2 sh -c 'ring; true' >wrapped`
	must(t, os.WriteFile(filepath.Join(folder, "commands"), []byte(commands), 0o644))
	start(t, folder, fmt.Sprintf("script -qec '%s' /dev/null", s.script("--pty sh commands"))).succeed()
	checkRing(t, read(filepath.Join(folder, "alone")), "node1", "node1", "node1")
	checkRing(t, read(filepath.Join(folder, "direct")), s.hosts()...)
	checkRing(t, read(filepath.Join(folder, "wrapped")), s.hosts()...)
}

func TestOnlyRankZeroAnswersHelpAndBadFlags(t *testing.T) {
	everySite(t, 4, func(t *testing.T, s site) {
		if output := s.start(t, "ring --help").succeed(); strings.Count(output, "Usage:") != 1 {
			t.Errorf("--help printed:\n%s", output)
		}
		j := s.start(t, "ring --p 5")
		if status := j.wait(); status != 2 || strings.Count(j.output(), "more than the 4 ranks") != 1 {
			t.Errorf("status %d:\n%s", status, j.output())
		}
	})
}

func checkRounds(t *testing.T, output string) {
	t.Helper()
	want := regexp.MustCompile(`^\[2 0 1] <nil>
\[] rank 0 at \S+: panic: oops
\[2 0 1] <nil>
\[] rank 1 at \S+: enough
\[] deadlock: .*
  rank 0: waiting at a barrier
  rank 1: ended
  rank 2: waiting for a message
\[] timed out after 500ms with ranks? .*1.* still running.*
\[2 0 1] <nil>
$`)
	if !want.MatchString(output) {
		t.Errorf("got:\n%s", output)
	}
}

func TestAllocationOutlivesFailedJobs(t *testing.T) {
	s := site{hydra, 4, nil}
	s.need(t)
	t.Parallel()
	checkRounds(t, s.start(t, "rounds").succeed())
}

func TestSubsetsArePackedOrSpread(t *testing.T) {
	s := site{hydra, 8, firstNodes(4)}
	s.need(t)
	checkRing(t, s.start(t, "ring --p 3").succeed(), "node1", "node1", "node2")
	checkRing(t, s.start(t, "ring --p 5 --placement spread --interface eth0").succeed(), "node1", "node2", "node3",
		"node4", "node1")
}

func TestMistakesInAJobScriptAreNamed(t *testing.T) {
	without := func(pattern string) func(string) string {
		return func(script string) string { return regexp.MustCompile(pattern).ReplaceAllString(script, "") }
	}
	for _, c := range []struct {
		launcher launcher
		edit     func(string) string
		want     string
	}{
		{slurm, without(`export GONG_SECRET=\w+;`), "export GONG_SECRET="},
		{openMPI, without(`export GONG_SECRET=\w+;|-x GONG_SECRET`), "-x GONG_SECRET"},
		{openMPI, without(`--address \w+`), "add --address"},
		{hydra, func(script string) string { return script + " --interface ib0" }, "choose --interface from [lo eth0]"},
	} {
		t.Run(c.want, func(t *testing.T) {
			s := site{c.launcher, 2, firstNodes(2)}
			s.need(t)
			t.Parallel()
			if j := start(t, t.TempDir(), c.edit(s.script("ring"))); j.wait() == 0 ||
				!strings.Contains(j.output(), c.want) {
				t.Errorf("got:\n%s", j.output())
			}
		})
	}
}

func TestConnectionsWithoutTheSecretDoNoHarm(t *testing.T) {
	s := site{slurm, 2, firstNodes(2)}
	s.need(t)
	folder := t.TempDir()
	// The last rank starts only when the strangers have been.
	late := `sh -c 'while [ $SLURM_PROCID = 1 -a ! -e go ]; do sleep 0.05; done; exec ring --address node1:7000'`
	script := s.script(late)
	j := start(t, folder, script)
	for _, garbage := range []string{"", "GET / HTTP/1.0\r\n\r\n", "GONG" + strings.Repeat("\xff", 1<<16)} {
		var conn net.Conn
		j.await("rank 0 to listen", func() bool {
			conn, _ = net.Dial("tcp", "node1:7000")
			return conn != nil
		})
		defer conn.Close()                 //nolint:errcheck // Rank 0 may have hung up first.
		_, _ = conn.Write([]byte(garbage)) // likewise
	}
	other := start(t, folder, "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 GONG_SECRET=another on node2 ring --address "+
		"node1:7000")
	if other.wait() == 0 || !strings.Contains(other.output(), "different secrets") {
		t.Errorf("a rank of another job got:\n%s", other.output())
	}
	secret := regexp.MustCompile(`GONG_SECRET=(\w+)`).FindStringSubmatch(script)[1]
	for _, p := range j.processes() {
		if strings.Contains(fmt.Sprint(p.args), secret) {
			t.Errorf("the secret is on the command line %q", p.args)
		}
	}
	must(t, shell("touch %s/go", folder))
	checkRing(t, j.succeed(), s.hosts()...)
	if strings.Contains(j.output(), secret) {
		t.Errorf("the secret was printed:\n%s", j.output())
	}
}

func TestOneHostListensOnlyOnLoopback(t *testing.T) {
	needCluster(t)
	need(t, "ss (iproute2)")
	s := site{openMPI, 2, nil}
	s.need(t)
	j := s.start(t, `sh -c '[ $OMPI_COMM_WORLD_RANK = 1 ] && exec sleep 60; exec ring'`)
	var sockets []string
	j.await("rank 0 to listen", func() bool {
		listing := start(t, scratch, "ss --listening --tcp --numeric --processes").succeed()
		sockets = regexp.MustCompile(fmt.Sprintf(`.*pid=%d,.*`, j.ranks()[0])).FindAllString(listing, -1)
		return sockets != nil
	})
	for _, socket := range sockets {
		if !strings.Contains(socket, " 127.0.0.1:") {
			t.Errorf("rank 0 listens at %s", socket)
		}
	}
}
