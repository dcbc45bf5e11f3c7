package goal

// A directory numbers the boxes of one rank after another, from 1. Most ranks ask for one tag from each source, and
// that box is found without hashing.
type directory struct {
	// firsts has each source's first box, after that of the wildcard. Boxes up to stale are those of earlier ranks.
	firsts       []entry
	others       map[address]int32
	boxes, stale int32
}

type entry struct {
	tag int64
	box int32
}

func (d *directory) nextRank() { d.stale, d.others = d.boxes, nil }

// find returns the rank's box for an address, or 0.
func (d *directory) find(a address) int32 {
	switch first := d.firsts[a.source-Any]; {
	case first.box <= d.stale:
		return 0
	case first.tag == a.tag:
		return first.box
	}
	return d.others[a]
}

// add returns the rank's box for an address, and makes it if there is none.
func (d *directory) add(a address) int32 {
	if box := d.find(a); box != 0 {
		return box
	}
	d.boxes++
	switch first := &d.firsts[a.source-Any]; {
	case first.box <= d.stale:
		*first = entry{a.tag, d.boxes}
	case d.others == nil:
		d.others = map[address]int32{a: d.boxes}
	default:
		d.others[a] = d.boxes
	}
	return d.boxes
}
