package e2e

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// BenchmarkPatchedServer plays the same game of instagib on the stock server and
// the patched one at once, and compares their CPU time. One round is a second of
// play. Records are sent and saved only from the 30th, so give it -benchtime 180x.
func BenchmarkPatchedServer(b *testing.B) {
	stockProgram, patchedProgram := game.ReleaseBuilds(b)
	// Two servers of one build differ by a few per cent, so there are as many as two cores can feed.
	for _, size := range []struct{ players, pairs int }{{24, 4}, {64, 2}} {
		players, pairs := size.players, size.pairs
		b.Run(fmt.Sprint(players, " players"), func(b *testing.B) {
			node := testenv.Serve(b, testenv.NodeConfig{})
			script := fmt.Sprintf("maxclients %d\n", players)
			var (
				stock, patched []*game.Server
				crowds         [][]*bot.Bot
			)
			for i := range pairs {
				stock = append(stock, game.StartServer(b, game.ServerConfig{Program: stockProgram, Script: script}))
				patched = append(patched, game.StartServer(b, game.ServerConfig{Program: patchedProgram, Script: script + statsServerSetting(domain, node.MasterAddr)}))
				patched[i].Expect("^disconnected client") // the canary
				crowds = append(crowds, fill(b, stock[i], players), fill(b, patched[i], players))
			}

			ctx, stop := context.WithCancel(b.Context())
			var running sync.WaitGroup
			for _, crowd := range crowds {
				brawl(ctx, b, &running, crowd)
			}
			stockBefore, patchedBefore := meanCPU(stock), meanCPU(patched)
			for b.Loop() {
				time.Sleep(time.Second)
			}
			stockCPU, patchedCPU := meanCPU(stock)-stockBefore, meanCPU(patched)-patchedBefore
			stop()
			running.Wait()

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*stockCPU/b.Elapsed().Seconds(), "%core-stock")
			b.ReportMetric(100*patchedCPU/b.Elapsed().Seconds(), "%core-patched")
			b.ReportMetric(100*(patchedCPU/stockCPU-1), "%added")
		})
	}
}

func meanCPU(servers []*game.Server) (seconds float64) {
	for _, server := range servers {
		seconds += server.CPU().Seconds() / float64(len(servers))
	}
	return seconds
}

func fill(b *testing.B, server *game.Server, n int) []*bot.Bot {
	b.Helper()
	players := make([]*bot.Bot, n)
	for i := range players {
		players[i] = bot.Join(b, server.Addr, bot.Config{Nick: fmt.Sprint("player", i)})
	}
	beginMatch(players[0], model.ModeInsta, players[1:]...)
	return players
}

// brawl has players move as often as the game does, and frag their neighbours
// as fast as the rifle allows.
func brawl(ctx context.Context, b *testing.B, running *sync.WaitGroup, players []*bot.Bot) {
	b.Helper()
	const positionEvery = 33 * time.Millisecond
	n := len(players)
	for i, p := range players {
		running.Go(func() {
			time.Sleep(time.Duration(i) * positionEvery / time.Duration(n)) // real clients are not in step
			for tick := time.Tick(positionEvery); ctx.Err() == nil; <-tick {
				p.Stand(uint8(i), 1, 1)
			}
		})
		running.Go(func() {
			for ctx.Err() == nil {
				if err := p.Hit(ctx, players[(i+1)%n].ClientNum(), player.Rifle); err != nil && ctx.Err() == nil {
					lines := p.Lines()
					b.Errorf("%v: %s", err, lines[len(lines)-1])
					return
				}
			}
		})
	}
}
