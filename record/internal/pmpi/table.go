package pmpi

import (
	"fmt"
	"strings"
)

// A function is one row of the table from which the wrappers are generated.
type function struct {
	// name lacks the MPI_ prefix. In parameters, COUNT and OFFSET stand for the types that MPI 4's _c forms widen.
	name, parameters string
	// before runs ahead of the call, after follows its success, and failure follows an error.
	before, after, failure string
	// since is the version of MPI that added the function, if that is above 3.
	since int
}

// Parameters that many functions share.
const (
	outgoing  = "const void *buf, COUNT count, MPI_Datatype type, "
	incoming  = "void *buf, COUNT count, MPI_Datatype type, "
	envelope  = "int peer, int tag, MPI_Comm comm"
	status    = ", MPI_Status *status"
	request   = ", MPI_Request *request"
	requests  = "int count, MPI_Request requests[], "
	sendEqual = "const void *sendbuf, COUNT sendcount, MPI_Datatype sendtype, "
	recvEqual = "void *recvbuf, COUNT recvcount, MPI_Datatype recvtype, "
	sendV     = "const void *sendbuf, const COUNT sendcounts[], const OFFSET sdispls[], MPI_Datatype sendtype, "
	recvV     = "void *recvbuf, const COUNT recvcounts[], const OFFSET rdispls[], MPI_Datatype recvtype, "
	sendW     = "const void *sendbuf, const COUNT sendcounts[], const OFFSET sdispls[], " +
		"const MPI_Datatype sendtypes[], "
	recvW     = "void *recvbuf, const COUNT recvcounts[], const OFFSET rdispls[], const MPI_Datatype recvtypes[], "
	reduction = "const void *sendbuf, void *recvbuf, COUNT count, MPI_Datatype type, MPI_Op op, "
	everyone  = "MPI_Comm comm"
	rooted    = "int root, MPI_Comm comm"
	created   = ", MPI_Comm *created"
)

// supplyStatus lets the recorder see what a wildcard matched.
const supplyStatus = "MPI_Status own; if (status == MPI_STATUS_IGNORE) status = &own;"

func modelled() []function {
	var table []function
	for _, part := range [][]function{sends(), receives(), completions(), collectives(), communicators()} {
		table = append(table, part...)
	}
	return table
}

func transfer(action string) string {
	return fmt.Sprintf("gong_transfer(%s, buf, count, type, peer, tag, comm)", action)
}

func immediate(name string) string { return "I" + strings.ToLower(name) }

func sends() (table []function) {
	for _, mode := range [][2]string{
		{"Send", "SEND"}, {"Rsend", "SEND"}, {"Ssend", "SYNCHRONOUS_SEND"}, {"Bsend", "BUFFERED_SEND"},
	} {
		name, send, parameters := mode[0], transfer(mode[1]), outgoing+envelope
		withRequest := parameters + request
		table = append(table,
			function{name: name, parameters: parameters, after: "gong_blocking(" + send + ", NULL);"},
			function{name: immediate(name), parameters: withRequest, after: "gong_immediate(" + send + ", request);"},
			function{name: name + "_init", parameters: withRequest, after: "gong_persistent(" + send + ", request);"})
	}
	for _, form := range []struct{ name, parameters, send string }{
		{
			"Sendrecv", sendEqual + "int dest, int sendtag, " + incoming + envelope,
			"gong_transfer(SEND, sendbuf, sendcount, sendtype, dest, sendtag, comm)",
		},
		{
			"Sendrecv_replace", incoming + "int dest, int sendtag, " + envelope,
			"gong_transfer(SEND, buf, count, type, dest, sendtag, comm)",
		},
	} {
		table = append(table, function{
			name: form.name, parameters: form.parameters + status, before: supplyStatus,
			after: fmt.Sprintf("gong_blocking(%s, status); gong_blocking(%s, NULL);", transfer("RECEIVE"), form.send),
		}, function{
			name: immediate(form.name), parameters: form.parameters + request, since: 4,
			after: fmt.Sprintf("gong_immediate_pair(%s, %s, request);", transfer("RECEIVE"), form.send),
		})
	}
	return table
}

func receives() []function {
	const (
		message     = "MPI_Message *message"
		keepMessage = "MPI_Message handle = message ? *message : MPI_MESSAGE_NULL;"
		matched     = "gong_matched(handle, buf, count, type)"
	)
	receive, parameters := transfer("RECEIVE"), incoming+envelope
	probe := func(name, more, after string) function {
		return function{name: name, parameters: envelope + more + status, before: supplyStatus, after: after}
	}
	return []function{
		{
			name: "Recv", parameters: parameters + status, before: supplyStatus,
			after: "gong_blocking(" + receive + ", status);",
		},
		{name: "Irecv", parameters: parameters + request, after: "gong_immediate(" + receive + ", request);"},
		{name: "Recv_init", parameters: parameters + request, after: "gong_persistent(" + receive + ", request);"},
		{
			name: "Mrecv", parameters: incoming + message + status, before: keepMessage,
			after: "gong_blocking(" + matched + ", NULL);",
		},
		{
			name: "Imrecv", parameters: incoming + message + request, before: keepMessage,
			after: "gong_immediate(" + matched + ", request);",
		},
		probe("Probe", "", "gong_probed(comm, status, NULL);"),
		probe("Mprobe", ", "+message, "gong_probed(comm, status, message);"),
		probe("Iprobe", ", int *flag", poll("*flag", "gong_probed(comm, status, NULL);")),
		probe("Improbe", ", int *flag, "+message, poll("*flag", "gong_probed(comm, status, message);")),
	}
}

func poll(succeeded, then string) string {
	return fmt.Sprintf("if (%s) %s else failed_poll = true;", succeeded, then)
}

func completions() []function {
	const (
		one      = "MPI_Request *request"
		watchOne = "status = gong_watch(1, request, status, status == MPI_STATUS_IGNORE);"
		watchAny = "status = gong_watch(count, requests, status, status == MPI_STATUS_IGNORE);"
		watchAll = "statuses = gong_watch(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);"
		statuses = "MPI_Status statuses[]"
		some     = requests + "int *done, int indices[], " + statuses
		first    = "gong_completed(0, status);"
		chosen   = "gong_completed(*index, status);"
		all      = "gong_completed_all(count, NULL, statuses);"
		listed   = "gong_completed_all(*done, indices, statuses);"
	)
	table := []function{
		{name: "Wait", parameters: one + status, before: watchOne, after: first},
		{name: "Test", parameters: one + ", int *flag" + status, before: watchOne, after: poll("*flag", first)},
		{name: "Waitany", parameters: requests + "int *index" + status, before: watchAny, after: chosen},
		{
			name: "Testany", parameters: requests + "int *index, int *flag" + status, before: watchAny,
			after: poll("*flag", chosen),
		},
		{name: "Waitall", parameters: requests + statuses, before: watchAll, after: all},
		{name: "Testall", parameters: requests + "int *flag, " + statuses, before: watchAll, after: poll("*flag", all)},
		{name: "Waitsome", parameters: some, before: watchAll, after: listed},
		{name: "Testsome", parameters: some, before: watchAll, after: poll("*done", listed)},
	}
	for i := range table {
		table[i].failure = "gong_completion_failed();"
	}
	return append(table,
		function{name: "Start", parameters: one, after: "gong_started(1, request);"},
		function{
			name: "Startall", parameters: "int count, MPI_Request requests[]", after: "gong_started(count, requests);",
		},
		function{name: "Cancel", parameters: one, after: "gong_cancelled(request);"},
		function{
			name: "Request_free", parameters: one, before: "gong_watch(1, request, NULL, false);",
			after: "gong_freed();",
		},
		function{
			name: "Request_get_status", parameters: "MPI_Request request, int *flag" + status, before: supplyStatus,
			after: poll("*flag", "gong_found_complete(request, status);"),
		})
}

func collectives() (table []function) {
	const (
		equal    = "EQUAL(sendcount, sendtype), EQUAL(recvcount, recvtype)"
		gathered = "EQUAL(sendcount, sendtype), VARYING(recvcounts, recvtype)"
		whole    = "EQUAL(count, type), EQUAL(count, type)"
		scatters = "const void *sendbuf, void *recvbuf, const COUNT counts[], MPI_Datatype type, MPI_Op op, "
	)
	add := func(name, parameters, call string) {
		table = append(table, function{name: name, parameters: parameters, after: call + ", comm, NULL);"},
			function{name: immediate(name), parameters: parameters + request, after: call + ", comm, request);"})
	}
	// inPlace names the buffer that may be MPI_IN_PLACE.
	for _, c := range []struct{ name, kind, parameters, inPlace, blocks string }{
		{"Barrier", "BARRIER", everyone, "", "NO_BLOCKS, NO_BLOCKS"},
		{"Bcast", "BCAST", incoming + rooted, "", whole},
		{"Gather", "GATHER", sendEqual + recvEqual + rooted, "sendbuf", equal},
		{"Gatherv", "GATHERV", sendEqual + recvV + rooted, "sendbuf", gathered},
		{"Scatter", "SCATTER", sendEqual + recvEqual + rooted, "recvbuf", equal},
		{
			"Scatterv", "SCATTERV", sendV + recvEqual + rooted, "recvbuf",
			"VARYING(sendcounts, sendtype), EQUAL(recvcount, recvtype)",
		},
		{"Allgather", "ALLGATHER", sendEqual + recvEqual + everyone, "sendbuf", equal},
		{"Allgatherv", "ALLGATHERV", sendEqual + recvV + everyone, "sendbuf", gathered},
		{"Alltoall", "ALLTOALL", sendEqual + recvEqual + everyone, "sendbuf", equal},
		{
			"Alltoallv", "ALLTOALLV", sendV + recvV + everyone, "sendbuf",
			"VARYING(sendcounts, sendtype), VARYING(recvcounts, recvtype)",
		},
		{
			"Alltoallw", "ALLTOALLV", sendW + recvW + everyone, "sendbuf",
			"TYPED(sendcounts, sendtypes), TYPED(recvcounts, recvtypes)",
		},
		{"Reduce", "REDUCE", reduction + rooted, "", whole},
		{"Allreduce", "ALLREDUCE", reduction + everyone, "", whole},
		{"Reduce_scatter", "REDUCE_SCATTER", scatters + everyone, "", "VARYING(counts, type), VARYING(counts, type)"},
		{"Reduce_scatter_block", "REDUCE_SCATTER_BLOCK", reduction + everyone, "", whole},
		{"Scan", "SCAN", reduction + everyone, "", whole},
		{"Exscan", "EXSCAN", reduction + everyone, "", whole},
	} {
		inPlace, root := "false", "0"
		if c.inPlace != "" {
			inPlace = c.inPlace + " == MPI_IN_PLACE"
		}
		if strings.HasSuffix(c.parameters, rooted) {
			root = "root"
		}
		add(c.name, c.parameters, fmt.Sprintf("gong_collective(%s, %s, %s, %s", c.kind, inPlace, c.blocks, root))
	}
	for _, c := range [][3]string{
		{"allgather", sendEqual + recvEqual, "EQUAL(sendcount, sendtype)"},
		{"allgatherv", sendEqual + recvV, "EQUAL(sendcount, sendtype)"},
		{"alltoall", sendEqual + recvEqual, "EQUAL(sendcount, sendtype)"},
		{"alltoallv", sendV + recvV, "VARYING(sendcounts, sendtype)"},
		{"alltoallw", strings.ReplaceAll(sendW+recvW, "OFFSET", "MPI_Aint"), "TYPED(sendcounts, sendtypes)"},
	} {
		add("Neighbor_"+c[0], c[1]+everyone, "gong_neighbours("+c[2])
	}
	return table
}

func communicators() []function {
	const (
		note     = "gong_created(*created, *created);"
		copied   = "gong_agreed(comm, request); gong_created(*created, comm);"
		agreed   = "gong_agreed(comm, NULL); " + note
		forget   = "if (comm) gong_forget_communicator(*comm);"
		measured = "gong_action(UNMODELLED); " + note
	)
	table := []function{
		{name: "Comm_idup", parameters: everyone + created + request, after: copied},
		{
			name: "Comm_idup_with_info", parameters: everyone + ", MPI_Info info" + created + request, after: copied,
			since: 4,
		},
		{
			name: "Comm_create_group", parameters: everyone + ", MPI_Group group, int tag" + created,
			after: note + " gong_agreed(*created, NULL);",
		},
		{
			name:       "Intercomm_create",
			parameters: everyone + ", int leader, MPI_Comm bridge, int peer, int tag" + created, after: measured,
		},
		{name: "Intercomm_merge", parameters: everyone + ", int high" + created, after: measured},
		{name: "Comm_free", parameters: "MPI_Comm *comm", before: forget},
		{name: "Comm_disconnect", parameters: "MPI_Comm *comm", before: forget, after: "gong_action(UNMODELLED);"},
		{name: "Type_free", parameters: "MPI_Datatype *type", before: "if (type) gong_forget_datatype(*type);"},
	}
	for _, c := range [][2]string{
		{"Comm_dup", ""},
		{"Comm_dup_with_info", ", MPI_Info info"},
		{"Comm_split", ", int color, int key"},
		{"Comm_split_type", ", int kind, int key, MPI_Info info"},
		{"Comm_create", ", MPI_Group group"},
		{"Cart_create", ", int axes, const int sizes[], const int periodic[], int reorder"},
		{"Cart_sub", ", const int kept[]"},
		{"Graph_create", ", int nodes, const int index[], const int edges[], int reorder"},
		{"Dist_graph_create", ", int n, const int *nodes, const int *degrees, const int *targets, " +
			"const int *weights, MPI_Info info, int reorder"},
		{"Dist_graph_create_adjacent", ", int in, const int *sources, const int *inweights, int out, " +
			"const int *targets, const int *outweights, MPI_Info info, int reorder"},
	} {
		table = append(table, function{name: c[0], parameters: everyone + c[1] + created, after: agreed})
	}
	return table
}

// unmodelled lists the functions that may communicate or wait, and keep their measured time. Those in the second
// list also have a _c form. Every function that the table lacks is local, and counts as work.
var unmodelled = [2]string{`
	Buffer_detach Comm_spawn Comm_spawn_multiple Comm_accept Comm_connect Comm_join Comm_create_from_group
	Intercomm_create_from_groups Barrier_init Psend_init Precv_init Pready Pready_range Pready_list Parrived
	Win_create_dynamic Win_free Win_fence Win_start Win_complete Win_post Win_wait Win_test Win_lock Win_lock_all
	Win_unlock Win_unlock_all Win_flush Win_flush_all Win_flush_local Win_flush_local_all Win_sync Win_set_info
	Fetch_and_op Compare_and_swap
	File_open File_close File_delete File_set_size File_preallocate File_get_size File_set_info File_set_view File_sync
	File_set_atomicity File_seek_shared File_get_position_shared File_read_all_end File_write_all_end
	File_read_at_all_end File_write_at_all_end File_read_ordered_end File_write_ordered_end`, `
	Put Get Accumulate Get_accumulate Rput Rget Raccumulate Rget_accumulate Win_create Win_allocate Win_allocate_shared
	Bcast_init Gather_init Gatherv_init Scatter_init Scatterv_init Allgather_init Allgatherv_init Alltoall_init
	Alltoallv_init Alltoallw_init Reduce_init Allreduce_init Reduce_scatter_init Reduce_scatter_block_init Scan_init
	Exscan_init Neighbor_allgather_init Neighbor_allgatherv_init Neighbor_alltoall_init Neighbor_alltoallv_init
	Neighbor_alltoallw_init
	File_read File_read_all File_read_at File_read_at_all File_read_shared File_read_ordered File_read_all_begin
	File_read_at_all_begin File_read_ordered_begin File_iread File_iread_all File_iread_at File_iread_at_all
	File_iread_shared File_write File_write_all File_write_at File_write_at_all File_write_shared File_write_ordered
	File_write_all_begin File_write_at_all_begin File_write_ordered_begin File_iwrite File_iwrite_all File_iwrite_at
	File_iwrite_at_all File_iwrite_shared`,
}
