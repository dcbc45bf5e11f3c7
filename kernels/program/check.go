package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/sim"
)

// A share is what one rank printed in the last repetition.
type share struct {
	*cell
	output bytes.Buffer
}

// Restore implements kernels.Share.
func (s *share) Restore() { s.output.Reset() }

// Check implements kernels.Share: the program must have printed what it prints on sim.
func (s *share) Check(group kernels.Group) (kernels.Answer, error) {
	// A Group pools words. The zeros that fill the last one are no text.
	words := make([]uint64, transport.Words(s.output.Len()))
	copy(transport.Bytes(words), s.output.Bytes())
	var lines []string
	for _, part := range kernels.Gather(group, words) {
		lines = slices.AppendSeq(lines, strings.Lines(strings.TrimRight(string(transport.Bytes(part)), "\x00")))
	}
	if group.Rank() != 0 {
		return nil, nil
	}
	expected, err := s.reference()
	if err == nil {
		err = expected.check(lines)
	}
	if err != nil {
		return nil, err
	}
	return kernels.Answer{
		"lines":    kernels.Integer(int64(len(lines))),
		"checksum": kernels.Integer(int64(crc32.ChecksumIEEE([]byte(strings.Join(expected.lines, ""))))),
	}, nil
}

// An expectation is the lines that a program must print, in any order, and the number of others that hold times.
type expectation struct {
	lines []string
	times int
}

// expect runs the program on sim. If it reads its clock, the lines that a false clock changes are taken to hold times.
func expect(subject languages.Subject, p int, input []byte) (e expectation, err error) {
	if e.lines, err = simulate(subject, p, input, false); err != nil {
		return e, err
	}
	if all := len(e.lines); subject.ReadsClock {
		others, err := simulate(subject, p, input, true)
		if err != nil {
			return e, err
		}
		e.lines = slices.DeleteFunc(e.lines, func(line string) bool {
			_, unchanged := slices.BinarySearch(others, line)
			return !unchanged
		})
		e.times = all - len(e.lines)
	}
	if strings.TrimSpace(strings.Join(e.lines, "")) == "" {
		return e, errors.New("the program prints no result to check: make it write one, on a line without a time")
	}
	return e, nil
}

// simulate returns the lines that the program prints on sim, sorted.
func simulate(subject languages.Subject, p int, input []byte, falseClock bool) (lines []string, err error) {
	outputs := make([]strings.Builder, p)
	_, err = sim.Run(context.Background(), p, nil, "", func(ep transport.Endpoint) {
		subject.Prepare(ep, languages.Console{In: bytes.NewReader(input), Out: &outputs[ep.Rank()],
			FalseClock: falseClock})()
	})
	if err != nil {
		return nil, fmt.Errorf("the reference run on sim failed: %w", err)
	}
	for rank := range outputs {
		lines = slices.AppendSeq(lines, strings.Lines(outputs[rank].String()))
	}
	slices.Sort(lines)
	return lines, nil
}

func (e expectation) check(printed []string) error {
	if len(printed) != len(e.lines)+e.times {
		return fmt.Errorf("the program printed %d lines, but %d on sim", len(printed), len(e.lines)+e.times)
	}
	spare := map[string]int{}
	for _, line := range printed {
		spare[line]++
	}
	var missing []string
	for _, line := range e.lines {
		if spare[line]--; spare[line] < 0 {
			missing = append(missing, line)
		}
	}
	rest := slices.DeleteFunc(slices.Sorted(slices.Values(printed)), func(line string) bool {
		spare[line]--
		return spare[line] < 0
	})
	for _, line := range missing {
		at := slices.IndexFunc(rest, func(other string) bool { return agree(line, other) })
		if at < 0 {
			return fmt.Errorf("the program printed %s on sim, but not here: is there a race?",
				excerpt.Quote(strings.TrimSpace(line)))
		}
		rest[at], rest = rest[0], rest[1:]
	}
	return nil
}

var realNumber = regexp.MustCompile(`[-+]?\d*\.(\d+)(?:[eEdD]([-+]?\d+))?`)

// agree reports whether two lines differ only as sums in another order do: in the last digits of their reals.
func agree(a, b string) bool {
	words := func(line string) []string { return strings.Fields(realNumber.ReplaceAllString(line, " . ")) }
	if !slices.Equal(words(a), words(b)) {
		return false
	}
	value := func(text string) float64 {
		x, _ := strconv.ParseFloat(strings.NewReplacer("d", "e", "D", "e").Replace(text), 64) // it matched realNumber
		return x
	}
	xs, ys := realNumber.FindAllStringSubmatch(a, -1), realNumber.FindAllStringSubmatch(b, -1)
	return slices.EqualFunc(xs, ys, func(x, y []string) bool {
		const rounding = 1e-10
		exponent, _ := strconv.Atoi(x[2]) // none is 0
		lastDigit := math.Pow10(exponent - len(x[1]))
		return math.Abs(value(x[0])-value(y[0])) <= 1.01*lastDigit+rounding*math.Abs(value(x[0]))
	})
}
