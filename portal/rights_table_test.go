package portal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/templates/link"
)

// rightsTable is the files in testdata/rights. Each value is the kinds of actor who may.
type rightsTable struct {
	routes, commands map[string][]string
	// reads are the paths that take a POST and change nothing.
	reads []string
}

func readRights() rightsTable {
	spellOut := func(words string) []string {
		const staff, members = "moderator admin", "player owner organiser moderator admin"
		return strings.Fields(strings.NewReplacer("staff", staff, "members", members, "anyone", "guest "+members).Replace(words))
	}
	table := rightsTable{routes: map[string][]string{}, commands: map[string][]string{}}
	var text strings.Builder
	for _, file := range must(filepath.Glob("testdata/rights/*.txt")) {
		text.Write(must(os.ReadFile(file)))
	}
	for line := range strings.Lines(text.String()) {
		line, console, inConsole := strings.Cut(line, "console:")
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		switch name, who := words[1], spellOut(strings.Join(words[2:], " ")); words[0] {
		case "reads":
			table.reads = append(table.reads, name)
		case "route":
			table.routes[name] = who
		case "command":
			if table.commands[name] = who; inConsole {
				table.routes[link.Console+"/run/"+name] = spellOut(console)
			}
		}
	}
	slices.Sort(table.reads)
	return table
}
