package launcher

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/usage"
)

// DefaultSilence is the default of --silence.
const DefaultSilence = 30 * time.Second

// Settings is what users may say about their network.
type Settings struct {
	Interface, Address string
	Silence            time.Duration
}

// AddFlags registers a flag for each setting, and sets its default.
func (s *Settings) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.Interface, "interface", "",
		"under mpiexec or srun, the network interface that the ranks use, by `name`, such as ib0")
	flags.StringVar(&s.Address, "address", "", "under mpiexec or srun, rank 0's address, as `host[:port]`")
	flags.DurationVar(&s.Silence, "silence", DefaultSilence,
		"end the run within this `time` if a rank freezes, is cut off or never starts")
}

// OwnIP returns the address of the chosen interface, or else the suggested one, or else this host's likeliest.
func (s Settings) OwnIP(suggested string) (string, error) {
	if s.Interface == "" && suggested != "" {
		return suggested, nil
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		return "", err
	}
	var names []string
	var ips []net.IP
	for _, candidate := range interfaces {
		own := usableIPs(candidate)
		if own != nil {
			names = append(names, candidate.Name)
		}
		if candidate.Name == s.Interface || s.Interface == "" && candidate.Flags&net.FlagLoopback == 0 {
			ips = append(ips, own...)
		}
	}
	switch {
	case ips == nil && s.Interface != "":
		return "", usage.Errorf("host %s has no interface %q that is up with an address: choose --interface from %v",
			Host(), s.Interface, names)
	case ips == nil:
		return "", fmt.Errorf("host %s has no network address but loopback", Host())
	case s.Interface == "" && len(ips) > 1:
		// The host's name tells the cluster's network from those of containers and management.
		named, _ := net.LookupIP(Host())
		if i := slices.IndexFunc(ips, func(ip net.IP) bool { return slices.ContainsFunc(named, ip.Equal) }); i >= 0 {
			return ips[i].String(), nil
		}
	}
	// IPv4 first.
	return slices.MinFunc(ips, func(a, b net.IP) int { return cmp.Compare(len(b.To4()), len(a.To4())) }).String(), nil
}

func usableIPs(candidate net.Interface) (ips []net.IP) {
	addresses, _ := candidate.Addrs() // an interface that has just gone has none
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && candidate.Flags&net.FlagUp != 0 &&
			!network.IP.IsLinkLocalUnicast() {
			ips = append(ips, network.IP)
		}
	}
	return ips
}
