// Package excerpt shortens input that an error or a warning repeats, so that a damaged file cannot flood the terminal
// or send it control codes.
package excerpt

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxRunes = 60
	maxItems = 12
	// A whole message may explain itself at length, or show a deadlock's waits.
	maxLineRunes = 1000
	maxLines     = 200
)

// Of returns the start of the text on one line, with unprintable characters escaped.
func Of(text string) string { return escape(head(text, maxRunes)) }

// Quote is Of in double quotes. It stands in for the verb %q.
func Quote(text string) string { return strconv.Quote(head(text, maxRunes)) }

// List quotes the first few items, and counts the rest.
func List(items []string) string {
	var quoted []string
	for _, item := range items[:min(len(items), maxItems)] {
		quoted = append(quoted, Quote(item))
	}
	if len(items) > maxItems {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(items)-maxItems))
	}
	return strings.Join(quoted, ", ")
}

// Message bounds a whole message, such as a library's error. A long line keeps its end, where the remedy usually is.
func Message(text string) string {
	lines := strings.SplitN(text, "\n", maxLines+1)
	if len(lines) > maxLines {
		lines[maxLines] = "…"
	}
	for i, line := range lines {
		if runes := []rune(line); len(runes) > maxLineRunes {
			line = string(runes[:maxLineRunes/3]) + "…" + string(runes[len(runes)-maxLineRunes/3:])
		}
		lines[i] = escape(line)
	}
	return strings.Join(lines, "\n")
}

func head(text string, runes int) string {
	for i := range text {
		if runes == 0 {
			return text[:i] + "…"
		}
		runes--
	}
	return text
}

func escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r == '\t' || r == utf8.RuneError || unicode.IsGraphic(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}
