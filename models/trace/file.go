package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/models/engine"
)

// Limits on a trace.
const (
	MaxEvents    = 1 << 22
	MaxFileBytes = 1 << 30
	maxLineBytes = 1 << 16
	// maxWords is the words in the largest message of any transport.
	maxWords = 1 << 27
	// maxQuantity keeps sums of operations and differences of times finite.
	maxQuantity = 1e100
)

const (
	formatName    = "gong trace"
	formatVersion = 1
)

// A header is a file's first line. Each further line is a record.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Trace
	P      int `json:"p"`
	Events int `json:"events"`
}

type record struct {
	Rank int `json:"rank"`
	Event
}

func (t *Trace) events() (n int) {
	for _, events := range t.Ranks {
		n += len(events)
	}
	return n
}

// Write writes the trace as JSON Lines.
func (t *Trace) Write(w io.Writer) error {
	if err := t.check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	lines := json.NewEncoder(out)
	h := header{Format: formatName, Version: formatVersion, Trace: *t, P: len(t.Ranks), Events: t.events()}
	h.Ranks = nil
	if err := lines.Encode(h); err != nil {
		return err
	}
	for rank, events := range t.Ranks {
		for _, event := range events {
			if err := lines.Encode(record{rank, event}); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// Read reads what Write wrote, in this release or an earlier one.
func Read(r io.Reader) (*Trace, error) {
	limited := &io.LimitedReader{R: r, N: MaxFileBytes + 1}
	lines := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	var (
		h      *header
		events int
		err    error
		number = 0
	)
	for err == nil && lines.Scan() {
		number++
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case len(line) == 0:
		case h == nil:
			h, err = readHeader(line)
		case events == h.Events:
			err = fmt.Errorf("the trace goes on after the %d events that its first line counts", h.Events)
		default:
			events++
			err = h.readRecord(line)
		}
	}
	switch {
	case limited.N == 0:
		return nil, models.InputErrorf("the trace is over the limit of %d GiB", MaxFileBytes>>30)
	case err != nil:
		return nil, models.InputErrorf("line %d: %w", number, err)
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return nil, models.InputErrorf("line %d is longer than %d bytes: %w", number+1, maxLineBytes, errNoTrace)
	case lines.Err() != nil:
		return nil, lines.Err()
	case h == nil:
		return nil, models.InputErrorf("the file is empty: %w", errNoTrace)
	case events < h.Events:
		return nil, models.InputErrorf("the trace is cut short after %d of its %d events: copy or record it again",
			events, h.Events)
	}
	return &h.Trace, nil
}

var errNoTrace = errors.New("this is not a trace; `gong run --trace FILE` records one")

func readHeader(line []byte) (*header, error) {
	// A later version may give any other field another type, so these two are judged before the error.
	h := new(header)
	err := json.Unmarshal(line, h)
	switch {
	case h.Format != formatName || h.Version < 1:
		return nil, errNoTrace
	case h.Version > formatVersion:
		return nil, fmt.Errorf("the trace has format version %d, and this release reads up to %d: use a newer Gong", h.Version, formatVersion)
	case err != nil:
		return nil, fmt.Errorf("the trace's first line is damaged: %w", err)
	}
	if err := checkSize(h.P, h.Events); err != nil {
		return nil, err
	}
	h.Ranks = make([][]Event, h.P)
	return h, nil
}

func (t *Trace) readRecord(line []byte) error {
	var r record
	if err := json.Unmarshal(line, &r); err != nil {
		return fmt.Errorf("the trace is damaged or cut short: %w", err)
	}
	if r.Rank < 0 || r.Rank >= len(t.Ranks) {
		return fmt.Errorf("rank %d is not among the trace's %d", r.Rank, len(t.Ranks))
	}
	t.Ranks[r.Rank] = append(t.Ranks[r.Rank], r.Event)
	return r.check(len(t.Ranks))
}

func checkSize(p, events int) error {
	switch {
	case p < 1 || p > engine.MaxRanks:
		return models.InputErrorf("a trace has from 1 to %d ranks, not %d", engine.MaxRanks, p)
	case events < 0 || events > MaxEvents:
		return models.InputErrorf("a trace has at most %d events, not %d: trace a smaller run", MaxEvents, events)
	}
	return nil
}

func (t *Trace) check() error {
	if err := checkSize(len(t.Ranks), t.events()); err != nil {
		return err
	}
	for rank, events := range t.Ranks {
		for i := range events {
			if err := events[i].check(len(t.Ranks)); err != nil {
				return models.InputErrorf("rank %d, event %d: %w", rank, i+1, err)
			}
		}
	}
	return nil
}

func (e *Event) check(p int) error {
	switch e.Op {
	case Compute, Send, Receive, Barrier, Pause, Mark:
	default:
		return fmt.Errorf("%.40q is not an operation", e.Op)
	}
	if e.Peer < 0 || e.Peer >= p {
		return fmt.Errorf("peer %d is not among the trace's %d ranks", e.Peer, p)
	}
	if l := e.Load; l.Kind > models.Bookkeeping || min(l.Words, l.Requests, l.Fetch) < 0 || max(l.Words, l.Requests, l.Fetch) > maxWords {
		return fmt.Errorf("no message can carry the load %+v", l)
	}
	for _, x := range [...]float64{e.Work.Operations, e.Work.Bytes, e.Duration, e.Start, e.End - e.Start} {
		if inRange := x >= 0 && x <= maxQuantity; !inRange {
			return fmt.Errorf("an amount of work or time is %v", x)
		}
	}
	return nil
}
