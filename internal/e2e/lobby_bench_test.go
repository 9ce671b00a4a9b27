package e2e

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
)

// BenchmarkLobbyCommand times commands from sending to the reply, in a full
// lobby whose visitors all keep up the traffic of the real game.
func BenchmarkLobbyCommand(b *testing.B) {
	node := testenv.Serve(b, testenv.NodeConfig{Args: []string{"--registration", "open"}})
	crowd := make([]*bot.Bot, 128)
	for i := range crowd {
		key := bot.Key{Name: fmt.Sprint("player", i), Private: auth.GenerateKey()}
		crowd[i] = bot.Join(b, netip.MustParseAddrPort(node.LobbyAddr), bot.Config{Nick: key.Name})
		crowd[i].SetKey("sauerworld", key)
		crowd[i].Command("register", key.Name, key.Private.Public().Reveal())
		crowd[i].Expect("you are registered")
	}
	go func() {
		const frame, framesPerPing = 33 * time.Millisecond, 8
		ping := new(cube.Writer).Message(cube.MsgPing).Int(1).Bytes()
		for n := 0; b.Context().Err() == nil; n++ {
			for i, visitor := range crowd {
				if (n+i)%framesPerPing == 0 {
					visitor.SendUnreliable(ping)
				} else {
					visitor.SendUnreliable(nil)
				}
			}
			time.Sleep(frame)
		}
	}()

	commands := []struct{ line, reply string }{
		{"help", "^type /servcmd"}, {"whoami", "^you are player"}, {"stats player7", "^player7"}, {"accept", "no open invitation"},
	}
	var took []time.Duration
	for b.Loop() {
		visitor, command := crowd[len(took)%len(crowd)], commands[len(took)/len(crowd)%len(commands)]
		start := time.Now()
		visitor.Command(command.line)
		visitor.Expect(command.reply)
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkLobbyIdle measures a whole node, with all its roles and an empty
// lobby. Give it time, as with -benchtime 30s: the system counts in hundredths.
func BenchmarkLobbyIdle(b *testing.B) {
	node := testenv.Serve(b, testenv.NodeConfig{})
	bot.Join(b, netip.MustParseAddrPort(node.LobbyAddr), bot.Config{}).Leave()
	before := cpuSeconds(b, node)
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(100*(cpuSeconds(b, node)-before)/b.Elapsed().Seconds(), "%core")
}

// cpuSeconds returns the CPU time that a node has used.
func cpuSeconds(b *testing.B, node *testenv.Node) float64 {
	b.Helper()
	_, metrics := testenv.Get(b, "http://"+node.MetricsAddr+"/metrics")
	match := regexp.MustCompile(`(?m)^process_cpu_seconds_total (\S+)`).FindStringSubmatch(metrics)
	if match == nil {
		b.Skip("this system does not tell a process its CPU time")
	}
	seconds, err := strconv.ParseFloat(match[1], 64)
	if err != nil {
		b.Fatal(err)
	}
	return seconds
}
