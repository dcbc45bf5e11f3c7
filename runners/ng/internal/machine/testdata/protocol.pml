/*
 * The request protocol of produce.go and consume.go, for SPIN.
 *
 * One producer has a stream of VALUES elements, the last of which is final. Consumer 0 creates it. At any point a
 * consumer may hand a copy of its INPUT node to a new consumer, give the node up, be removed while it waits, or stop
 * reading without a word. Each process is on a rank of its own, so messages keep their order only within a pair.
 *
 * Each of the switches LEAD_OVER_SLOWEST, NO_WAKING, CHILD_ANNOUNCES, UNORDERED_LINKS and NO_TOMBSTONE breaks one rule.
 */
#define VALUES    3
#define LEAD      2
#define CONSUMERS 3

mtype = { birth, request, copy, release, cancel };

/* A notice is its kind, a claim, and the element at which that stands. A link has room for all that can be sent. */
chan notices[CONSUMERS] = [VALUES + 3] of { mtype, byte, byte };
/* A reply is a run of values, each with a flag for the last of the run. Element i has the value i + 1. */
chan replies[CONSUMERS] = [VALUES] of { byte, bool };

/* The producer. A freed element of its buffer is 0. */
byte buffer[VALUES], produced, delivered;
bool born, scheduled, removed;

/* Its claims, one for each consumer's INPUT node. */
bool known[CONSUMERS], announced[CONSUMERS], released[CONSUMERS], queued[CONSUMERS];
byte position[CONSUMERS];

/* For the properties. */
bool lost, reordered, silent;
byte reading = 1;

#define holding(c) (known[c] && !released[c])
#define eachClaim(c) for (c : 0 .. CONSUMERS - 1)

inline addClaim(c, at) {
	if
	:: !known[c] -> known[c] = true; position[c] = at
	:: else
	fi
}

inline forget(c) {
	if
	:: announced[c] && released[c] -> known[c] = false; announced[c] = false; released[c] = false; position[c] = 0
	:: else
	fi
}

inline drop(c) {
	queued[c] = false; released[c] = true;
	forget(c)
}

inline serve(c) {
	queued[c] = false;
	do
	:: position[c] < produced ->
		replies[c] ! buffer[position[c]], position[c] + 1 == produced;
		position[c]++
	:: else -> break
	od;
	delivered = produced;
	if
	:: produced == VALUES -> drop(c)
	:: else
	fi
}

inline findSlowest() {
	slowest = produced; holders = 0;
	eachClaim(i) {
		if
		:: holding(i) -> holders++; slowest = (position[i] < slowest -> position[i] : slowest)
		:: else
		fi
	}
}

inline trim() {
	findSlowest();
	if
	:: born ->
		for (i : 1 .. slowest) { buffer[i - 1] = 0 };
		removed = removed || holders == 0
	:: else
	fi
}

inline handle() {
	if
	:: kind == birth -> born = true; scheduled = true; addClaim(claim, at); announced[claim] = true
	:: kind == copy -> addClaim(claim, at); announced[claim] = true; forget(claim)
	:: kind == request ->
		addClaim(claim, at);
		lost = removed;
		assert(!lost);
		if
		:: position[claim] == produced -> queued[claim] = true
		:: else ->
			serve(claim);
			trim();
#ifndef NO_WAKING
			scheduled = true
#endif
		fi
	:: kind == release || kind == cancel ->
		if
#ifndef NO_TOMBSTONE
		:: kind == release && !known[claim] -> known[claim] = true; released[claim] = true
#endif
		:: holding(claim) -> drop(claim); trim()
		:: else
		fi
	fi
}

/* SEND, then WAIT. */
inline produce() {
	buffer[produced] = produced + 1; produced++;
	assert(produced - delivered <= LEAD);
	eachClaim(i) {
		if
		:: queued[i] -> serve(i)
		:: else
		fi
	};
	trim();
#ifdef LEAD_OVER_SLOWEST
	scheduled = produced - slowest < LEAD
#else
	scheduled = produced - delivered < (delivered == 0 -> 1 : LEAD)
#endif
}

/* Clearing the temporaries spares SPIN states that differ only in them. */
inline tidy() { kind = 0; claim = 0; at = 0; i = 0; slowest = 0; holders = 0 }

#define hear(c) d_step { notices[c] ? kind, claim, at -> handle(); tidy() }

active proctype Producer() {
	mtype kind;
	byte claim, at, i, slowest, holders;
end:
	do
	:: hear(0)
	:: hear(1)
	:: hear(2)
	:: d_step { born && scheduled && !removed && produced < VALUES -> produce(); tidy() }
	od
}

inline takeReply() {
	do
	:: !last ->
		if
		:: replies[me] ? value, last
#ifdef UNORDERED_LINKS
		:: replies[me] ?? eval(next + 2), last -> value = next + 2
#endif
		fi;
		lost = value == 0;
		assert(!lost);
		reordered = value != next + 1;
		assert(!reordered);
		next++; value = 0
	:: else -> break
	od;
	last = false
}

inline leave() { next = 0; asked = false; copied = false; reading--; goto end }

proctype Consumer(byte me, next) {
	bool asked, copied, last;
	byte value;
#ifdef CHILD_ANNOUNCES
	notices[me] ! copy, me, next;
#endif
	do
	:: atomic { next < VALUES -> notices[me] ! request, me, next; asked = true };
		atomic { nempty(replies[me]) -> takeReply() }
	:: atomic { next < VALUES -> notices[me] ! request, me, next; notices[me] ! cancel, me, 0; leave() }
	:: atomic {
		next < VALUES && !copied && me + 1 < CONSUMERS ->
#ifndef CHILD_ANNOUNCES
		notices[me] ! copy, me + 1, next;
#endif
		copied = true; reading++; run Consumer(me + 1, next)
	}
	:: atomic { next < VALUES -> notices[me] ! (asked -> cancel : release), me, 0; leave() }
	:: atomic { next < VALUES -> silent = true; leave() }
	:: atomic { next == VALUES -> leave() }
	od;
end:
	false
}

/* When nothing can move, a consumer that still waits is a deadlock, and what the producer still has is a leak. */
init {
	bool leaked;
	byte i;
	atomic { notices[0] ! birth, 0, 0; run Consumer(0, 0) };
	timeout;
	d_step {
		eachClaim(i) { leaked = leaked || known[i] };
		leaked = (leaked || !removed) && !silent && reading == 0;
		assert(!leaked)
	}
}
