package program

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/languages"
	"github.com/gongbench/gong/models"
	"github.com/gongbench/gong/transport"
	"github.com/gongbench/gong/transport/goroutine"
)

// A language is a front end.
type language struct {
	extensions []string
	// recognises tells the language from the text of a file with another extension.
	recognises func(text []byte) bool
	compile    func(languages.Source) (languages.Subject, error)
	// sample is a short sequential program of typical statements, on which the interpreter is calibrated.
	sample string
}

// known lists the languages. One of them recognises nothing, and takes the files that the others leave.
var known = []language{multiPascalLanguage, pfortranLanguage}

func languageOf(spec Spec) language {
	extension := strings.ToLower(filepath.Ext(spec.Name))
	for _, fits := range []func(language) bool{
		func(l language) bool { return slices.Contains(l.extensions, extension) },
		func(l language) bool { return l.recognises != nil && l.recognises(spec.Bytes) },
		func(l language) bool { return l.recognises == nil },
	} {
		if at := slices.IndexFunc(known, fits); at >= 0 {
			return known[at]
		}
	}
	return known[0]
}

// A meter counts what a program charges.
type meter struct {
	transport.Endpoint
	operations float64
}

func (m *meter) Charge(work models.Work) { m.operations += work.Operations }

// step calibrates the time of an operation on the language's sample, and so never on the program that is predicted.
func (l language) step() kernels.Prober {
	return &kernels.Step[func() int]{
		Name: languages.Step,
		Do:   func(run func() int) (operations, bytes int) { return run(), 0 },
		Sample: func(kernels.Params, int) func() func() int {
			subject, err := l.compile(languages.Source{Name: "sample", Bytes: []byte(l.sample)})
			if err != nil {
				panic(err)
			}
			return func() func() int {
				ep := &meter{Endpoint: goroutine.New(1)[0]}
				run := subject.Prepare(ep, languages.Console{In: strings.NewReader(""), Out: io.Discard})
				return func() int { run(); return int(ep.operations) }
			}
		},
	}
}
