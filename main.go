// Sauerworld is a master server, an in-game lobby and a web portal for
// Cube 2: Sauerbraten, in one program. Run it with --help for its commands.
package main

import (
	"os"

	"github.com/sauerworld/sauerworld/internal/app"
)

func main() { os.Exit(app.Main(os.Args[1:], os.Stdout, os.Stderr)) }
