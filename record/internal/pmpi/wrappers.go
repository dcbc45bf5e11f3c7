package pmpi

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Each wrapper is exported as both MPI_X and PMPI_X, and calls the library's PMPI_X. Fortran bindings call one name
// or the other, so every binding is recorded once, after the library itself has converted its arguments to C's.
const modelledWrapper = `
#if MPI_VERSION >= %[1]d
EXPORT int MPI_%[2]s(%[3]s) {
    static __typeof__(MPI_%[2]s) *next;
    if (!next) next = gong_next("PMPI_%[2]s", CALLER);
    if (!gong_enter("MPI_%[2]s", CALLER)) return next(%[4]s);
    bool failed_poll = false;
    %[5]s
    int error = next(%[4]s);
    if (error == MPI_SUCCESS) { %[6]s } else { %[7]s }
    gong_leave(failed_poll);
    return error;
}
EXPORT __typeof__(MPI_%[2]s) PMPI_%[2]s __attribute__((alias("MPI_%[2]s")));
#endif
`

const lifeWrapper = `
EXPORT int MPI_%[1]s(%[2]s) {
    __typeof__(MPI_%[1]s) *next = gong_next("PMPI_%[1]s", CALLER);
    %[4]s
    int error = next(%[3]s);
    if (error == MPI_SUCCESS) { %[5]s }
    return error;
}
EXPORT __typeof__(MPI_%[1]s) PMPI_%[1]s __attribute__((alias("MPI_%[1]s")));
`

// These functions take only integers and pointers, so a wrapper can pass on as many words as any of them has
// without knowing its prototype, which differs between versions of MPI.
const (
	mostArguments     = 13
	unmodelledWrapper = `
EXPORT int MPI_%[1]s(%[2]s) {
    static __typeof__(MPI_%[1]s) *next;
    if (!next) next = gong_next("PMPI_%[1]s", CALLER);
    if (!gong_enter("MPI_%[1]s", CALLER)) return next(%[3]s);
    int error = next(%[3]s);
    gong_action(UNMODELLED);
    gong_leave(false);
    return error;
}
EXPORT __typeof__(MPI_%[1]s) PMPI_%[1]s __attribute__((alias("MPI_%[1]s")));
`
)

// A Fortran wrapper only notes the program's call site. Fortran passes every argument by address.
const fortranWrapper = `
EXPORT void %[1]s(%[2]s) {
    static __typeof__(%[1]s) *next;
    if (!next) next = gong_next("%[1]s", CALLER);
    gong_fortran_caller = CALLER;
    next(%[3]s);
    gong_fortran_caller = NULL;
}
`

var (
	parameterName = regexp.MustCompile(`(\w+)(?:\[\])?(?:,|$)`)
	narrowCounts  = strings.NewReplacer("COUNT", "int", "OFFSET", "int")
	wideCounts    = strings.NewReplacer("COUNT", "MPI_Count", "OFFSET", "MPI_Aint")
)

func (f function) arguments() (names []string) {
	for _, match := range parameterName.FindAllStringSubmatch(f.parameters, -1) {
		if match[1] != "void" {
			names = append(names, match[1])
		}
	}
	return names
}

// modelledWrappers returns the C source of the wrappers that need mpi.h.
func modelledWrappers() []byte {
	out := bytes.NewBufferString("#include \"recorder.h\"\n")
	for _, f := range []function{
		{name: "Init", parameters: "int *argc, char ***argv"},
		{name: "Init_thread", parameters: "int *argc, char ***argv, int required, int *provided"},
	} {
		fmt.Fprintf(out, lifeWrapper, f.name, f.parameters, strings.Join(f.arguments(), ", "),
			"gong_initialising();", `gong_initialised("MPI_`+f.name+`", CALLER);`)
	}
	fmt.Fprintf(out, lifeWrapper, "Finalize", "void", "", "gong_finalise(CALLER);", "")
	for _, f := range modelled() {
		write := func(since int, name string, counts *strings.Replacer) {
			fmt.Fprintf(out, modelledWrapper, since, name, counts.Replace(f.parameters),
				strings.Join(f.arguments(), ", "),
				f.before, f.after, cmp.Or(f.failure, "gong_action(UNMODELLED);"))
		}
		write(f.since, f.name, narrowCounts)
		if strings.Contains(f.parameters, "COUNT") {
			write(4, f.name+"_c", wideCounts)
		}
	}
	return out.Bytes()
}

// untypedWrappers returns the C source of the wrappers that pass their arguments on unseen.
func untypedWrappers() []byte {
	out := bytes.NewBufferString("#include \"call.h\"\n")
	write := func(wrapper, name string, words int) {
		var arguments []string
		for i := range words {
			arguments = append(arguments, fmt.Sprint("a", i))
		}
		fmt.Fprintf(out, wrapper, name, "void *"+strings.Join(arguments, ", void *"), strings.Join(arguments, ", "))
	}
	for _, name := range strings.Fields(unmodelled[0] + unmodelled[1]) {
		write(unmodelledWrapper, name, mostArguments)
	}
	for _, name := range strings.Fields(unmodelled[1]) {
		write(unmodelledWrapper, name+"_c", mostArguments)
	}
	life := []function{{name: "Init"}, {name: "Init_thread", parameters: "required, provided"}, {name: "Finalize"}}
	for _, f := range append(modelled(), life...) {
		suffixes := []string{"_", "_f08_"}
		if strings.Contains(f.parameters, "void *") {
			suffixes = append(suffixes, "_f08ts_")
		}
		for _, suffix := range suffixes {
			write(fortranWrapper, "mpi_"+strings.ToLower(f.name)+suffix, len(f.arguments())+1)
		}
	}
	return out.Bytes()
}
