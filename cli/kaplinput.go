package cli

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/models/excerpt"
	"github.com/gongbench/gong/runners/ng"
)

// maxKaplInputBytes keeps an input's stream within the nodes that one process may have.
const maxKaplInputBytes = 8 << 20

// A kaplInput is the text of one --input. It travels to every rank, so only rank 0's node needs the file.
type kaplInput struct {
	Name, Values string
	// File is empty for values from the command line.
	File string
}

// readInputs takes the --input flags, and reads the files that they name.
func (s *kaplSource) readInputs(flags []string, stdin io.Reader, stdinUsed bool) error {
	for _, flag := range flags {
		name, values, found := strings.Cut(flag, "=")
		if !found {
			return usage.Errorf("--input %s is not NAME=VALUES, such as n=10, xs=3,1,2 or xs=@FILE", excerpt.Of(flag))
		}
		input := kaplInput{Name: strings.TrimSpace(name), Values: values}
		var err error
		switch path, fromFile := strings.CutPrefix(values, "@"); {
		case !fromFile:
		case path != "-":
			input.File, s.inputFiles = path, append(s.inputFiles, path)
			input.Values, err = readInput(path, readKaplValues)
		case stdinUsed:
			err = errors.New("standard input can be read only once: name a file")
		default:
			input.File, stdinUsed = "standard input", true
			input.Values, err = readKaplValues(stdin)
		}
		if err != nil {
			return usage.Errorf("--input %s: %w", excerpt.Of(input.Name), err)
		}
		s.Inputs = append(s.Inputs, input)
	}
	return nil
}

func readKaplValues(r io.Reader) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxKaplInputBytes+1))
	if len(text) > maxKaplInputBytes {
		return "", fmt.Errorf("an input may have at most %d MiB", maxKaplInputBytes>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), err
}

// commaInNumber matches a line that a spreadsheet may have saved for one number, such as 1,5 or 1,250.75.
var commaInNumber = regexp.MustCompile(`^\s*[-+]?\d+,\d+([eE][-+]?\d+)?\s*$|^\s*[-+]?\d{1,3}(,\d{3})+(\.\d+)?\s*$`)

func (in kaplInput) parse() (ng.Input, error) {
	var values []ng.Value
	lines := strings.Split(in.Values, "\n")
	for i, line := range lines {
		fail := func(format, text string) error {
			place := excerpt.Of(in.Name)
			if in.File != "" {
				place += fmt.Sprintf(": %s:%d", in.File, i+1)
			}
			return usage.Errorf("--input %s: "+format, place, excerpt.Quote(text))
		}
		line, _, _ = strings.Cut(line, "--")
		if in.File != "" && (commaInNumber.MatchString(line) || strings.Contains(line, ";") &&
			strings.Contains(line, ",")) {
			return ng.Input{}, fail("in %s a comma may be part of a number: "+
				"write reals with a point, and put a space after a comma that separates values", line)
		}
		for item := range strings.FieldsSeq(kaplSeparators.Replace(line)) {
			value, ok := parseKaplValue(strings.ToLower(item))
			if !ok {
				return ng.Input{}, fail("%s is not a 64-bit integer, a real, true or false", item)
			}
			values = append(values, value)
		}
	}
	if len(values) == 0 && in.File != "" {
		return ng.Input{}, usage.Errorf("--input %s: %s has no values: an empty stream is written %[1]s=,",
			excerpt.Of(in.Name), in.File)
	}
	if len(values) == 1 && in.File == "" && !strings.Contains(in.Values, ",") {
		return ng.Constant(in.Name, values[0]), nil
	}
	return ng.Finite(in.Name, values...), nil
}

var kaplSeparators = strings.NewReplacer(",", " ", ";", " ")

func parseKaplValue(item string) (_ ng.Value, ok bool) {
	if i, err := strconv.ParseInt(item, 10, 64); err == nil {
		return ng.IntValue(i), true
	}
	if x, err := strconv.ParseFloat(item, 64); err == nil && strings.ContainsAny(item, ".e") {
		return ng.RealValue(x), true
	}
	return ng.BoolValue(item == "true"), item == "true" || item == "false"
}
