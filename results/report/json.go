package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gongbench/gong/results"
)

// A Document is what gong bench and gong report print as JSON.
type Document struct {
	Cells    []results.Result `json:"cells"`
	Machines []Machine        `json:"machines"`
}

// A Machine is where some of a Document's cells ran, and how well they were predicted.
type Machine struct {
	results.Summary
	Accuracy []results.Accuracy `json:"accuracy"`
	Drift    *results.Drift     `json:"drift"`
}

// NewDocument gathers the summaries for JSON.
func NewDocument(summaries ...results.Summary) Document {
	document := Document{Cells: allCells(summaries)}
	for _, s := range summaries {
		document.Machines = append(document.Machines, Machine{s, s.Accuracy(), s.Drift()})
	}
	return document
}

// WriteJSON writes the summaries' Document, indented. It encodes one cell at a time, to save memory.
func WriteJSON(w io.Writer, summaries ...results.Summary) error {
	document, out := NewDocument(summaries...), bufio.NewWriter(w)
	if err := writeList(out, "{\n  \"cells\": ", document.Cells); err != nil {
		return err
	}
	if err := writeList(out, ",\n  \"machines\": ", document.Machines); err != nil {
		return err
	}
	fmt.Fprint(out, "\n}\n")
	return out.Flush()
}

func writeList[T any](out *bufio.Writer, opening string, items []T) error {
	const indent = "    "
	var item bytes.Buffer
	encoder := json.NewEncoder(&item)
	encoder.SetIndent(indent, "  ")
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, opening, "[")
	separator, closing := "", "]"
	for i := range items {
		item.Reset()
		if err := encoder.Encode(&items[i]); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s%s", separator, indent, bytes.TrimSpace(item.Bytes()))
		separator, closing = ",", "\n  ]"
	}
	fmt.Fprint(out, closing)
	return nil
}
