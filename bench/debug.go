package bench

import (
	"fmt"
	"os"
)

func debugf(format string, args ...any) {
	if os.Getenv("GONG_DEBUG") != "" {
		fmt.Fprintf(os.Stderr, format, args...)
	}
}
