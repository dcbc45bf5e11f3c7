package clustertest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/launch"
)

func host() string {
	name, _ := os.Hostname()
	return name
}

// passAround returns the previous rank's number, as it came over the network.
func passAround(ep transport.Endpoint) int {
	buffer := ep.Allocate(1)
	buffer[0] = byte(ep.Rank())
	ep.Send((ep.Rank()+1)%ep.Size(), buffer, transport.Load{Words: 1})
	defer ep.Barrier(0)
	return int(ep.Receive().Bytes[0])
}

// ringMain is a user's own program.
func ringMain() {
	compute := flag.Duration("compute", 0, "how long rank 1 computes without a pause")
	forever := flag.Bool("forever", false, "keep passing messages")
	launch.Main(func(ep transport.Endpoint) {
		for start := time.Now(); ep.Rank() == 1 && time.Since(start) < *compute; {
			continue
		}
		fmt.Printf("rank %d of %d on %s got %d\n", ep.Rank(), ep.Size(), host(), passAround(ep))
		for *forever {
			passAround(ep)
			time.Sleep(50 * time.Millisecond)
		}
	})
}

// idleMain is a harness that has no job left, and exits once there is a file named go.
func idleMain() {
	launch.Serve()
	fmt.Println("joined")
	for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") {
		time.Sleep(10 * time.Millisecond)
	}
	launch.Exit(0)
}

// roundsMain is a harness that goes on after each kind of failed job.
func roundsMain() {
	job := launch.Register("round", func(ep transport.Endpoint, mistake string) int {
		switch {
		case ep.Rank() == 0 && mistake == "panic":
			panic("oops")
		case ep.Rank() == 1 && mistake == "abort":
			ep.Abort(errors.New("enough"))
		case ep.Rank() == 1 && mistake == "deadlock":
			return 0
		case ep.Rank() == 1 && mistake == "overrun":
			time.Sleep(1500 * time.Millisecond)
		}
		return passAround(ep)
	})
	name := flag.String("transport", "tcp", "")
	flag.Parse()
	launch.Serve()
	for _, mistake := range []string{"", "panic", "", "abort", "deadlock", "overrun", ""} {
		options := launch.Options{P: 3}
		if mistake == "overrun" {
			options.Timeout = 500 * time.Millisecond
		}
		workers, err := launch.Start(context.Background(), launch.Config{Transport: *name, Workers: options.P})
		if err != nil {
			fmt.Println(err)
			launch.Exit(1)
		}
		outcome, err := job.Run(context.Background(), workers, options, mistake)
		fmt.Println(outcome.Results, errors.Join(err, workers.Close()))
	}
	launch.Exit(0)
}
