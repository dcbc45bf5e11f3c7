package clustertest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// The cluster is the test process's own host, login, and node1 to node16, each with an eth0 on one bridge.
const nodes = 16

func node(number int) string { return fmt.Sprintf("node%d", number) }

func needCluster(t testing.TB) {
	t.Helper()
	if !sandboxed {
		t.Skipf("needs root and %s=1", enableVariable)
	}
	need(t, "ip (iproute2)", "nsenter (util-linux)")
	must(t, startNetwork())
}

func needSlurm(t testing.TB) {
	t.Helper()
	needCluster(t)
	need(t, "munged (munge)", "slurmctld (slurmctld)", "slurmd (slurmd)", "srun (slurm-client)")
	must(t, startSlurm())
}

var startNetwork = sync.OnceValue(func() error {
	hosts := "127.0.0.1 localhost\n10.77.0.100 login\n"
	// on stands in for ssh.
	err := errors.Join(
		os.WriteFile(filepath.Join(scratch, "on"), []byte(`#!/bin/sh
host=$1; shift
exec nsenter --net --uts --target "$(cat `+scratch+`/$host.pid)" sh -c "$*"
`), 0o755),
		shell("hostname login; ip link add br0 type bridge; ip address add 10.77.0.100/24 dev br0; ip link set br0 up"))
	for i := 1; i <= nodes && err == nil; i++ {
		holder := exec.Command("sleep", "infinity")
		holder.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWUTS}
		if err := holder.Start(); err != nil {
			return err
		}
		hosts += fmt.Sprintf("10.77.0.%d %s\n", i, node(i))
		err = shell(`echo %[2]d > %[4]s/%[1]s.pid
			ip link add %[1]s type veth peer name eth0 netns %[2]d
			ip link set %[1]s master br0 up
			on %[1]s 'hostname %[1]s && ip link set lo up &&
				ip address add 10.77.0.%[3]d/24 dev eth0 && ip link set eth0 up'`,
			node(i), holder.Process.Pid, i, scratch)
	}
	return errors.Join(err, os.WriteFile(filepath.Join(scratch, "hosts"), []byte(hosts), 0o644),
		shell("mount --bind %s/hosts /etc/hosts", scratch))
})

// unplug takes a node off the bridge, unknown to the node, and returns how to put it back.
func unplug(t testing.TB, host string) (plug func()) {
	must(t, shell("ip link set %s nomaster", host))
	return func() {
		// Forgetting any other host's address would hold up the jobs on it.
		must(t, shell("ip link set %s master br0; ip neighbour flush to 10.77.0.%s; on %[1]s ip neighbour flush all",
			host, strings.TrimPrefix(host, "node")))
	}
}

// limitLinks slows the hosts' links, both ways, until the test ends.
func limitLinks(t testing.TB, rate string, hosts ...string) {
	need(t, "tc (iproute2)")
	// A shorter queue drops packets, and a larger burst flatters a ping-pong.
	limit := "root tbf rate " + rate + " burst 32kb latency 400ms"
	for _, host := range hosts {
		must(t, shell("tc qdisc add dev %[1]s %[2]s; on %[1]s tc qdisc add dev eth0 %[2]s", host, limit))
		t.Cleanup(func() { must(t, shell("tc qdisc del dev %[1]s root; on %[1]s tc qdisc del dev eth0 root", host)) })
	}
}

const slurmConf = `ClusterName=test
SlurmctldHost=login
SlurmUser=root
AuthInfo=socket=DIR/munge.socket
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool-%n
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/slurmd-%n.pid
SlurmctldLogFile=DIR/slurmctld.log
SlurmdLogFile=DIR/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node[1-16] CPUs=32
PartitionName=all Nodes=ALL Default=YES State=UP
`

var startSlurm = sync.OnceValue(func() error {
	err := errors.Join(os.WriteFile(os.Getenv("SLURM_CONF"), []byte(strings.ReplaceAll(slurmConf, "DIR", scratch)),
		0o644),
		shell(`cd %s; exec > daemons.log 2>&1
			head -c 128 /dev/urandom > munge.key; chmod 600 munge.key; mkdir state
			munged --force --key-file=$PWD/munge.key --socket=$PWD/munge.socket --pid-file=$PWD/munge.pid \
				--log-file=$PWD/munge.log --seed-file=$PWD/munge.seed
			slurmctld
			for i in $(seq %d); do mkdir spool-node$i; on node$i slurmd; done`, scratch, nodes))
	for deadline := time.Now().Add(30 * time.Second); err == nil; time.Sleep(100 * time.Millisecond) {
		if shell("test $(sinfo --noheader --states=idle --format=%%D) = %d", nodes) == nil {
			return nil
		}
		if time.Now().After(deadline) {
			err = errors.New("Slurm's nodes did not come up")
		}
	}
	logs, _ := exec.Command("sh", "-c", "tail -n 8 "+scratch+"/*.log").CombinedOutput()
	return fmt.Errorf("%w\n%s", err, logs)
})
