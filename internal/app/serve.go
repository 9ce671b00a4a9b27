package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync/atomic"
	"text/tabwriter"

	"github.com/prometheus/client_golang/prometheus"
)

type serveCmd struct {
	database
	backupSchedule
	settings
}

// Validate is called by kong, and refuses settings that cannot serve.
func (c *serveCmd) Validate() error {
	if c.plays(roleLobby) && !c.plays(roleMaster) && c.LobbyMaster == "" {
		return errors.New("a lobby with no master beside it needs --lobby-master HOST:28787")
	}
	return errors.Join(c.validate(), c.settings.Validate())
}

// Run serves until ctx ends.
func (c *serveCmd) Run(ctx context.Context, con *console) error {
	return c.with(ctx, con, func(s *services) error {
		n := newNode(&c.settings, s, con)
		n.addBackups(c.database, c.backupSchedule)
		return n.serve(ctx)
	})
}

// A node is one serving process, or one of its roles: the services that the roles
// share, and what has been set up so far. Only the goroutine that sets it up changes it.
type node struct {
	*settings
	*services
	out     io.Writer
	log     *slog.Logger
	metrics *prometheus.Registry

	// demo is set if the database holds a simulated league.
	demo  bool
	bound *boundAddrs

	tasks   []task
	sockets []io.Closer
	banner  []bannerLine
}

// boundAddrs is where a node's roles listen, with the ports that the system chose for port 0. Each is nil for a role that it does not play.
type boundAddrs struct{ master, portal atomic.Pointer[string] }

type bannerLine struct{ role, addr, hint string }

func newNode(flags *settings, shared *services, con *console) *node {
	return &node{settings: flags, services: shared, out: con.out, log: con.log, metrics: newRegistry(), bound: new(boundAddrs)}
}

// serve sets up each role and then runs them all. Nothing runs until every
// port is open, so a node that cannot start has served nobody.
func (n *node) serve(ctx context.Context, extra ...task) error {
	defer n.Close()
	if err := n.addMetrics(ctx); err != nil {
		return err
	}
	n.addServices()
	// In this order, so that the lobby finds its master and stops before it.
	for _, role := range []struct {
		name string
		add  func(*node, context.Context) error
	}{
		{roleMaster, (*node).addMaster},
		{roleLobby, (*node).addLobby},
		{rolePortal, (*node).addPortal},
	} {
		if !n.plays(role.name) {
			continue
		}
		if err := n.addRole(ctx, role.name, role.add); err != nil {
			return err
		}
	}

	n.printBanner()
	n.log.Info("ready", "version", version(), "roles", n.Roles)
	defer context.AfterFunc(ctx, func() { n.log.Info("finishing what is in flight") })()
	return runTasks(ctx, append(n.tasks, extra...))
}

// addTask has run called once all is set up. Tasks stop in the reverse of the
// order in which they were added.
func (n *node) addTask(name string, run func(context.Context) error) {
	n.tasks = append(n.tasks, task{name, run})
}

// announce adds a line to the banner: where a role listens, and what to do with it.
func (n *node) announce(role string, addr net.Addr, hint string) {
	n.banner = append(n.banner, bannerLine{role, addr.Network() + " " + addr.String(), hint})
}

func (n *node) printBanner() {
	w := tabwriter.NewWriter(n.out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(w, "Sauerworld %s\n\n", version())
	for _, line := range n.banner {
		fmt.Fprintf(w, "  %s\t%s\t%s\n", line.role, line.addr, line.hint)
	}
	if !n.demo {
		fmt.Fprint(w, "\nTo become an admin, run this with the same --db: sauerworld admin promote NAME")
	}
	fmt.Fprint(w, "\nPress Ctrl+C to stop.\n\n")
	_ = w.Flush() // a closed terminal is no reason not to serve
}
