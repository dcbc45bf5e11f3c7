package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/usage"
	"github.com/gongbench/gong/record/bsplib"
)

func (a *app) bspccCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "bspcc [--size-t] [--c++] [--show] COMPILER-ARGUMENTS",
		Aliases: []string{"bspcxx", "bspc++"},
		Short:   "Compile a C or C++ program that uses BSPlib",
		Long: "Run your C or C++ compiler with bsp.h and the BSPlib runtime added. The compiler is cc or c++, " +
			"unless\n" +
			"$GONG_CC or $GONG_CXX names another. Every argument goes to it, except these:\n\n" +
			"  --size-t   make sizes size_t and pids unsigned, as in MulticoreBSP (default: int, as in the " +
			"standard)\n" +
			"  --c++      use the C++ compiler whatever the files are, as gong bspcxx does\n" +
			"  --show     print the compiler's command line and do not run it",
		Example:            "  gong bspcc -O2 inprod.c -o inprod -lm\n  make CC='gong bspcc'",
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			take := func(flag string) bool {
				before := len(args)
				args = slices.DeleteFunc(args, func(arg string) bool { return arg == flag })
				return len(args) < before
			}
			if take("--help") || take("-h") {
				return command.Help()
			}
			compilation := bsplib.Compilation{SizeT: take("--size-t"), CPlusPlus: take("--c++") ||
				command.CalledAs() != "bspcc"}
			show := take("--show")
			if compilation.Args = args; len(args) == 0 && !show {
				return usage.Errorf("name a program to compile, as in: gong bspcc -O2 inprod.c -o inprod")
			}
			line, err := compilation.Command(command.Context())
			if err != nil {
				return err
			}
			if show {
				_, err = fmt.Fprintln(command.OutOrStdout(), strings.Join(line, " "))
				return err
			}
			return syscall.Exec(line[0], line, os.Environ())
		},
	}
}
