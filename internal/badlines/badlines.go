// Package badlines gathers what is wrong with a file, so that it need not be mended one run at a time.
package badlines

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// named is how many faults one error names.
const named = 10

// List is the faults of one file. The zero value has none.
type List struct {
	first []fault
	total int
}

type fault struct {
	line int
	text string
}

// Add takes what is wrong with a line, unless err is nil.
func (l *List) Add(line int, err error) { l.AddCell(line, "", err) }

// AddCell is [List.Add] for one column of a table. A fault that repeats down a column is named only once.
func (l *List) AddCell(line int, column string, err error) {
	if err == nil {
		return
	}
	if l.total++; len(l.first) == named {
		return
	}
	added := fault{line, ": " + err.Error()}
	if column != "" {
		added.text = ", column " + column + added.text
	}
	if column == "" || !slices.ContainsFunc(l.first, func(f fault) bool { return f.text == added.text }) {
		l.first = append(l.first, added)
	}
}

// Len returns the number of faults.
func (l *List) Len() int { return l.total }

// Clone returns a list that starts with the same faults.
func (l *List) Clone() List { return List{first: slices.Clone(l.first), total: l.total} }

// Err returns nil, or a [model.Invalid] error that names the first few faults by rising line.
func (l *List) Err() error {
	if l.total == 0 {
		return nil
	}
	slices.SortStableFunc(l.first, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	var texts []string
	for _, f := range l.first {
		texts = append(texts, fmt.Sprint("line ", f.line, f.text))
	}
	if more := l.total - len(l.first); more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return model.Errorf(model.Invalid, "%s", strings.Join(texts, "\n"))
}
