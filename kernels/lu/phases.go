package lu

import "github.com/gongbench/gong/runners/schedule"

// A relation is what a rank sends, or what it receives, in a superstep.
type relation struct{ words, requests float64 }

func (r relation) plus(other relation) relation {
	return relation{r.words + other.words, r.requests + other.requests}
}

// A phase gives one round of a collective operation on so many words in a team, for the member so many places after the root.
type phase func(words, size, places int) (sent, received relation)

func phases(variant string) []phase {
	if variant != twoPhase {
		return []phase{sendAll}
	}
	return []phase{scatter, passOn}
}

// transfer describes so many words in at most so many requests, none of them empty.
func transfer(words float64, requests int) relation {
	return relation{words, min(words, float64(requests))}
}

func sendAll(words, size, places int) (sent, received relation) {
	if places == 0 {
		return transfer(float64(words)*float64(size-1), size-1), relation{}
	}
	return relation{}, transfer(float64(words), 1)
}

func scatter(words, size, places int) (sent, received relation) {
	_, own := schedule.Share(words, size, places)
	if places == 0 {
		return transfer(float64(words-own), size-1), relation{}
	}
	return relation{}, transfer(float64(own), 1)
}

func passOn(words, size, places int) (sent, received relation) {
	_, own := schedule.Share(words, size, places)
	if places == 0 {
		return transfer(float64(own)*float64(size-1), size-1), relation{}
	}
	return transfer(float64(own)*float64(size-2), size-2), transfer(float64(words-own), size-1)
}
