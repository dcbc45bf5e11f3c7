//go:build !linux

package launcher

import (
	"net"
	"os"
)

func peerName(net.Conn) string { return "" }

func unread(*os.File) int { return 0 }
