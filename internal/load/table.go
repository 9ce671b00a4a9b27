package load

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

// Table lines up the results of several masters. The zero Table is empty.
type Table struct {
	works []string // in order of arrival
	rows  map[string][]row
}

type row struct {
	master string
	Result
}

// Add adds one master's results.
func (t *Table) Add(master string, results ...Result) {
	if t.rows == nil {
		t.rows = map[string][]row{}
	}
	for _, r := range results {
		if t.rows[r.Work] == nil {
			t.works = append(t.works, r.Work)
		}
		t.rows[r.Work] = append(t.rows[r.Work], row{master, r})
	}
}

// Print writes the table, and below it the first failure of each row. Where two
// masters did the same work in turn, the first has the ratio of their figures.
func (t *Table) Print(w io.Writer) error {
	var failures strings.Builder
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "WORK\tMASTER\tFIGURE\tRATIO\tFAILED\tP99\tCPU\tRSS")
	for _, work := range t.works {
		rows := t.rows[work]
		for i, r := range rows {
			ratio := "-"
			if next := i + 1; next < len(rows) && r.master == rows[0].master && rows[next].master != r.master && rows[next].Figure() > 0 {
				ratio = fmt.Sprintf("%.2fx", r.Figure()/rows[next].Figure())
			}
			fmt.Fprintf(out, "%s\t%s\t%.0f %s\t%s\t%d\t%.1f ms\t%.0f %%\t%d MiB\n",
				work, r.master, r.Figure(), r.Unit, ratio, r.Failed,
				float64(r.P99)/float64(time.Millisecond), 100*r.CPU.Seconds()/r.Elapsed.Seconds(), r.RSS>>20)
			if r.Failure != nil {
				fmt.Fprintf(&failures, "%s, %s: %v\n", work, r.master, r.Failure)
			}
		}
	}
	if failures.Len() > 0 {
		fmt.Fprintf(out, "\nFirst failures:\n%s", &failures)
	}
	return out.Flush()
}
