package record

// A recording is a folder with a file for each rank. Numbers in it are unsigned varints unless they are said to be
// fixed, times are nanoseconds, and a text is its length and its bytes.
//
//	file    = "GONG-MPI" version rank ranks cores clock-cost library host command start call...
//	call    = site [function module size date offset] action... gap [idle] duration
//	action  = head [communicator] [request] operands
//
// Sites count from 1, and each is spelled out on its first use; a 0 in a site's place ends the file. The gap is the
// time since the previous call, doubled, plus 1 if the time for which the thread was off its core follows.
// An action's head is a byte: its kind, and the flags below. Communicator 0 is MPI_COMM_WORLD, and the others count
// from 1 in the order of their definitions. Peers are ranks in the communicator. A send's bytes are doubled, plus 1
// if it repeats an unchanged buffer.
const (
	magic         = "GONG-MPI"
	formatVersion = 1
	filePattern   = "rank-%d.calls"
)

// The flags in an action's head.
const (
	kindMask        = 0x0f
	hasRequest      = 0x10
	hasCommunicator = 0x20
	// isVoid marks a transfer that was cancelled or never matched, and polls that the program did not wait for.
	isVoid = 0x40
	// hasMore says that another action follows.
	hasMore = 0x80
)

type actionKind uint8

// The kinds of action, with their operands.
const (
	actNothing         actionKind = iota
	actSend                       // peer tag bytes
	actSynchronousSend            // peer tag bytes
	actBufferedSend               // peer tag bytes
	actReceive                    // peer tag
	actWildcardReceive            // the peer and tag that it matched, fixed at 4 bytes each, low byte first
	actProbe                      // peer tag
	actWait
	actCollective   // operation root bytes length number...
	actPolls        // count work polling: a run of failed tests or probes, without the clock's cost
	actUnmodelled   // the call keeps its measured time
	actPack         // time
	actRelease      // the request was freed while active
	actFinalize     // the rank has ended normally
	actCommunicator // two lists of members, local and remote: runs of length first step, ended by a 0
	actOverlap      // two threads were inside MPI, and the recording stops
)

func (k actionKind) sends() bool    { return k >= actSend && k <= actBufferedSend }
func (k actionKind) receives() bool { return k == actReceive || k == actWildcardReceive }

type operation uint8

// The collective operations. Their bytes are those of this rank's own block.
const (
	opBarrier operation = iota
	opBroadcast
	opGather
	opGatherv // the root lists every rank's block
	opScatter
	opScatterv // the root lists every rank's block
	opAllgather
	opAllgatherv // lists every rank's block
	opAlltoall
	opAlltoallv // lists what it sends to each rank, and then what it receives from each
	opReduce
	opAllreduce
	opReduceScatter // lists every rank's block
	opReduceScatterBlock
	opScan
	opExscan
	opNeighbours // lists as many sources as its root says, and then each destination with its bytes
)

type header struct {
	rank, ranks int
	// cores is the number on the rank's host.
	cores int
	// clockCost is the time of one reading of the clock, of which each gap holds one.
	clockCost              int64
	library, host, command string
	// start is the time of day at the end of MPI_Init.
	start int64
}

// A location is a call site as the recorder saw it.
type location struct {
	function, module   string
	size, date, offset uint64
}

type call struct {
	// site counts from 0. place is set on its first use.
	site                int
	place               *location
	actions             []action
	gap, idle, duration int64
}

type action struct {
	kind                  actionKind
	void, resent          bool
	operation             operation
	communicator, request int
	// peer is also a collective's root.
	peer, tag int
	bytes     int64
	// count and polling belong to polls, and work to polls and packing.
	count, work, polling int64
	// list belongs to a collective. A communicator has its local runs there, and its remote ones in remote.
	list, remote []int64
}
