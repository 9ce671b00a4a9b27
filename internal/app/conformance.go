package app

import (
	"context"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/conformance"
)

// conformanceCmd reads no variables, so that nothing of a real node's settings reaches it.
type conformanceCmd struct {
	Servers []netip.AddrPort `arg:"" name:"server" help:"The game port of your server on this machine, such as 127.0.0.2:28785. Several copies share the cases."`

	Listen netip.AddrPort `env:"-" default:"127.0.0.1:28797" help:"Where the throw-away master listens."`
	Only   []string       `env:"-" sep:"none" placeholder:"TEXT" help:"Play only the cases with this in their name. Repeats."`
	Kick   string         `env:"-" placeholder:"COMMAND" help:"Also test the mod's own command to kick, such as '#kick CN'."`
	End    string         `env:"-" placeholder:"COMMAND" help:"Also test the mod's own command to end a match, such as '#intermission'."`
	Wait   time.Duration  `env:"-" default:"2m" help:"How long a server has to get itself listed."`
}

func (c *conformanceCmd) trial() conformance.Trial {
	return conformance.Trial{
		Master: c.Listen, Servers: c.Servers, Only: c.Only, Wait: c.Wait,
		Commands: conformance.Commands{Kick: c.Kick, End: c.End},
	}
}

// Validate is called by kong.
func (c *conformanceCmd) Validate() error { return c.trial().Validate() }

func (c *conformanceCmd) Run(ctx context.Context, con *console) error {
	return c.trial().Run(ctx, con.out)
}
