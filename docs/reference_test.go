package docs_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite commands.md from the commands' help")

const referenceOpening = `# Command reference

This page is the help of every command. ` + "`predict` and `gong predict` are the same command." + `

Data goes to standard output, and progress and warnings go to standard error. The exit status is 0 for success, 2 for bad
flags or input, 130 after an interruption, 3 if ` + "`gong compare`" + ` finds a regression, and 1 for any other failure.
`

var subcommand = regexp.MustCompile(`(?m)^  (\S+) `)

func describeCommand(t *testing.T, command ...string) string {
	help := run(t, t.TempDir(), append(slices.Clone(command), "--help")...)
	page := fmt.Sprintf("\n## %s\n\n```text\n%s\n```\n", strings.Join(command, " "), strings.TrimSpace(help))
	_, list, _ := strings.Cut(help, "Available Commands:\n")
	list, _, _ = strings.Cut(list, "\n\n")
	for _, match := range subcommand.FindAllStringSubmatch(list, -1) {
		if match[1] != "help" && match[1] != "completion" {
			page += describeCommand(t, append(slices.Clone(command), match[1])...)
		}
	}
	return page
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	page := referenceOpening + describeCommand(t, "gong")
	if *update {
		must(t, os.WriteFile("commands.md", []byte(page), 0o666))
	}
	if read(t, "commands.md") != page {
		t.Error("commands.md differs from the help: run go test ./docs -run Reference -update")
	}
}
