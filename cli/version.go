package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gongbench/gong/internal/version"
	"github.com/gongbench/gong/results"
	"github.com/gongbench/gong/results/table"
)

func (a *app) versionCommand() *cobra.Command {
	command := &cobra.Command{Use: "version", Short: "Show which Gong this is", Args: cobra.NoArgs}
	format := addFormatFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		build := struct {
			Gong         string `json:"gong"`
			Go           string `json:"go"`
			Platform     string `json:"platform"`
			ResultFormat int    `json:"result_format"`
		}{version.String(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, results.Format}
		if format.name == "text" {
			_, err := fmt.Fprintf(command.OutOrStdout(), "gong %s (%s, %s, result format %d)\n", build.Gong, build.Go, build.Platform, build.ResultFormat)
			return err
		}
		t := table.Table{Columns: table.Left("gong", "go", "platform", "result format")}
		t.Add(table.Text(build.Gong), table.Text(build.Go), table.Text(build.Platform), table.Count(build.ResultFormat))
		return printAs(command, format, build, t)
	}
	return command
}
