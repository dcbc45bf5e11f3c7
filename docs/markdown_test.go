package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// root is the repository, as seen from this folder.
const root = ".."

// A page is what the tests need of a Markdown file.
type page struct {
	blocks  []block
	links   []string
	anchors map[string]bool
}

// A block is a fenced code block, whose info string is a language and then perhaps an option.
type block struct {
	language, option, content string
}

// eachPage runs a parallel subtest for every page of the manual, and for the README.
func eachPage(t *testing.T, test func(t *testing.T, path string, p page)) {
	for _, folder := range []string{root, "."} {
		paths, err := filepath.Glob(filepath.Join(folder, "*.md"))
		must(t, err)
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				test(t, path, readPage(t, path))
			})
		}
	}
}

func readPage(t *testing.T, path string) page {
	source := []byte(read(t, path))
	p := page{anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	must(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			b := block{content: string(node.Lines().Value(source))}
			if node.Info != nil {
				b.language, b.option, _ = strings.Cut(string(node.Info.Value(source)), " ")
			}
			p.blocks = append(p.blocks, b)
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.addAnchor(string(node.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	}))
	return p
}

var punctuation = regexp.MustCompile(`[^\pL\p{Nd} _-]`)

// addAnchor names a heading as GitHub does.
func (p page) addAnchor(heading string) {
	name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for repeat := 1; p.anchors[anchor]; repeat++ {
		anchor = fmt.Sprintf("%s-%d", name, repeat)
	}
	p.anchors[anchor] = true
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
