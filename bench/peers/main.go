// Peers times Gong side by side with the programs that it means to match, and prints each ratio against its target.
//
//	go run ./bench/peers [--rows REGEXP] [--pairs N] [--format FORMAT]
//
// docs/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/results/table"
	"github.com/gongbench/gong/transport/launch"
)

func allRows() []row {
	return slices.Concat(
		communicationRows(),
		denseRows(),
		hugsRows(),
		logGOPSimRows(),
		recordingRows(),
	)
}

func main() {
	launch.Serve()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, allRows(), os.Args[1:], os.Stdout, os.Stderr)
	interrupted := ctx.Err() != nil
	stop()
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return
	}
	fmt.Fprintln(os.Stderr, "peers:", err)
	switch {
	case interrupted:
		os.Exit(130)
	case usage.Is(err):
		os.Exit(2)
	}
	os.Exit(1)
}

func run(ctx context.Context, rows []row, arguments []string, out, progress io.Writer) error {
	flags := pflag.NewFlagSet("peers", pflag.ContinueOnError)
	flags.SetOutput(progress)
	pattern := flags.String("rows", "", "measure only the rows whose name matches this regular expression")
	pairs := flags.Int("pairs", 9, "times to run Gong and then its peer, or the reverse; an interval takes 6")
	format := flags.String("format", string(table.Plain), "text, csv, markdown or latex")
	if err := flags.Parse(arguments); err != nil {
		return usage.Errorf("%w", err)
	}
	chosen, err := regexp.Compile("(?i)" + *pattern)
	if err != nil {
		return usage.Errorf("--rows: %w", err)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !chosen.MatchString(r.name) })
	switch {
	case flags.NArg() > 0:
		return usage.Errorf("unexpected argument %q: choose rows with --rows", flags.Arg(0))
	case len(rows) == 0:
		return usage.Errorf("--rows %q matches no row", *pattern)
	case *pairs < 1:
		return usage.Errorf("--pairs is %d, but must be at least 1", *pairs)
	case !slices.Contains([]table.Format{table.Plain, table.CSV, table.Markdown, table.LaTeX}, table.Format(*format)):
		return usage.Errorf("--format is %q, but must be text, csv, markdown or latex", *format)
	}
	dir, err := os.MkdirTemp("", "gong-peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // Only temporary files stay behind.
	outcomes := measure(ctx, &workshop{dir: dir}, rows, *pairs, progress)
	return errors.Join(table.Write(out, table.Format(*format), tabulate(outcomes)), failures(outcomes))
}
