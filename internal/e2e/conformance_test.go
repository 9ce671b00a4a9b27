//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/conformance"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// startOnTrial starts patched servers, each at an address of its own, for a trial whose master will be at listen.
func startOnTrial(t *testing.T, listen string, cfg game.ServerConfig, count int) (addrs []string) {
	t.Helper()
	cfg.Patched, cfg.Limit, cfg.Script = true, 2*time.Minute, lenient+statsServerSetting(conformance.Domain, listen)
	for i := range count {
		cfg.Addr = netip.MustParseAddrPort(fmt.Sprintf("127.0.0.%d:%d", 2+i, testenv.FreePort(t)))
		addrs = append(addrs, game.StartServer(t, cfg).Addr.String())
	}
	return addrs
}

func wantAll(t *testing.T, out string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(out, part) {
			t.Errorf("%q is not in:\n%s", part, out)
		}
	}
}

// These run within [TestResults], since all of them spend their time waiting for matches to end.

// stockServerConforms is the one run of all the judging cases.
func stockServerConforms(t *testing.T) {
	cases, listen := len(conformance.Cases()), testenv.FreeAddr(t)
	servers := startOnTrial(t, listen, game.ServerConfig{}, cases/2)
	out := testenv.Run(t, append([]string{"conformance", "--listen", listen}, servers...)...)
	wantAll(t, out, fmt.Sprintf("%[1]d of %[1]d cases passed", cases))
}

// failTrial returns the output of a trial that must fail.
func failTrial(t *testing.T, args ...string) string {
	t.Helper()
	out, err := testenv.Try(t, append([]string{"conformance"}, args...)...)
	if err == nil {
		t.Error("the exit status is 0")
	}
	return out
}

func missingHookFailsConformance(t *testing.T) {
	listen := testenv.FreeAddr(t)
	servers := startOnTrial(t, listen, game.ServerConfig{LacksHook: true}, 1)
	wantAll(t, failTrial(t, "--listen", listen, "--only", "benches", servers[0]),
		"FAIL  the loser benches the winner", `lacks "spectate ann bob", and has "spectate ann server"`,
		"BY is the player whose message or command did it", "0 of 1 cases passed")
}

func conformanceTurnsStrangersAway(t *testing.T) {
	listen := testenv.FreeAddr(t)
	strangers := startOnTrial(t, listen, game.ServerConfig{}, 2)
	absent := fmt.Sprint("127.0.0.2:", testenv.FreePort(t))
	wantAll(t, failTrial(t, "--listen", listen, "--wait", "20s", absent),
		"Turned away "+strangers[0]+",", "Turned away 127.0.0.3,", "FAIL  "+absent+" lists itself", "it has not registered")
}
