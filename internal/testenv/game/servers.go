package game

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// KnownServers ends the client and returns those in its server browser, each
// as "HOST PORT". The game has no command for them, but saves them as it quits.
func (c *Client) KnownServers() (servers []string) {
	c.tb.Helper()
	c.steps++
	writeFile(c.tb, filepath.Join(c.home, fmt.Sprintf("step%d.cfg", c.steps)), "quit")
	if err := c.Wait(); err != nil {
		c.tb.Fatalf("%s: quit: %v", c.label, err)
	}
	saved, err := os.ReadFile(filepath.Join(c.home, "servers.cfg"))
	if err != nil {
		c.tb.Fatal(err)
	}
	for line := range strings.Lines(string(saved)) {
		if server, ok := strings.CutPrefix(strings.TrimSpace(line), "addserver "); ok {
			servers = append(servers, server)
		}
	}
	return servers
}
