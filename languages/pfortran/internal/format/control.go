package format

import (
	"errors"
	"fmt"
	"slices"
)

// A control steps through a format, and keeps the modes that its edits set.
type control struct {
	format *Format
	// at is the index of the next edit, and used how often that has been used.
	at, used int
	groups   []group
	// hadData says whether an item has been edited since the format last reverted.
	hadData bool
	// column is the position in the record, from 0.
	column int

	scale                int
	plus, blanksAreZeros bool
	staysOnLine          bool
}

type group struct{ start, left int }

// A device is the record that a control moves over.
type device interface {
	literal(text string) error
	nextRecord() error
}

// maxRecord is the most characters in a line of input or output.
const maxRecord = 1 << 26

var errLongRecord = fmt.Errorf("the line is longer than the limit of %d characters", maxRecord)

// advance carries out edits up to the next one that takes an item. Without an item, it also stops at a colon and at the
// format's end, and returns nil.
func (c *control) advance(d device, hasItem bool) (*edit, error) {
	for steps := 0; steps < maxRecord && c.column <= maxRecord; steps++ {
		if c.at == len(c.format.edits) {
			if !hasItem {
				return nil, nil
			}
			if !c.hadData {
				return nil, errors.New("the format has no edit descriptor for this item")
			}
			c.at, c.hadData = c.format.reversion, false
			if err := d.nextRecord(); err != nil {
				return nil, err
			}
		}
		e := &c.format.edits[c.at]
		isData := slices.Contains(dataCodes, e.code)
		if !hasItem && (isData || e.code == ":") {
			return nil, nil
		}
		if c.used++; c.used == e.repeat || e.code == "(" {
			c.at, c.used = c.at+1, 0
		}
		if isData {
			c.hadData = true
			return e, nil
		}
		if err := c.perform(d, e); err != nil {
			return nil, err
		}
	}
	return nil, errLongRecord
}

func (c *control) perform(d device, e *edit) error {
	switch e.code {
	case "(":
		c.groups = append(c.groups, group{c.at, e.repeat})
	case ")":
		g := &c.groups[len(c.groups)-1]
		if g.left--; g.left > 0 {
			c.at = g.start
		} else {
			c.groups = c.groups[:len(c.groups)-1]
		}
	case "'":
		return d.literal(e.text)
	case "/":
		return d.nextRecord()
	case "T":
		c.column = e.width - 1
	case "TL":
		c.column = max(0, c.column-e.width)
	case "TR":
		c.column += e.width
	case "P":
		c.scale = e.width
	case "S", "SS", "SP":
		c.plus = e.code == "SP"
	case "BN", "BZ":
		c.blanksAreZeros = e.code == "BZ"
	case "$":
		c.staysOnLine = true
	}
	return nil
}

// next returns the edit for an item of the named type, which must be G or have one of the codes.
func (c *control) next(d device, item string, codes ...string) (*edit, error) {
	e, err := c.advance(d, true)
	if err == nil && e.code != "G" && !slices.Contains(codes, e.code) {
		err = fmt.Errorf("the item is %s, but the format has %s where it needs %s", item, e.code, codes[0])
	}
	return e, err
}
