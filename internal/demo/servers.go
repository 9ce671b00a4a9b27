package demo

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
)

// The servers that are not simply ranked, online and sending records, by index.
const (
	statsLineServer = 3 + iota // sends no records
	offlineServer
	unrankedServer
	silentServer // never reports
	unsafeServer // has no matches
)

// foundServers puts them all on loopback, so that a master that is given this data contacts nobody.
func (l *League) foundServers(ctx context.Context, count int, at time.Time) error {
	facts := make([]model.Server, count)
	for i := range facts {
		description := serverNames[i%len(serverNames)]
		if i >= len(serverNames) {
			description += fmt.Sprintf(" #%d", 1+i/len(serverNames))
		}
		facts[i] = model.Server{
			Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(10000+10*i)),
			Name: cube.StripColours(description), Ranked: i < unrankedServer || i > unsafeServer,
			RegisteredAt: at, SeenAt: at, LiveAt: at, Canary: model.Canary{VisitAt: at, VerdictAt: at, Verdict: model.VerdictPassed},
			Live: &model.Scoreboard{Description: description, Mode: model.ModeInsta, Map: l.maps[i%len(l.maps)], MaxClients: maxClients, Mod: modOf(i)},
		}
	}
	facts[unsafeServer].Canary.Verdict = model.VerdictUnsafe
	return l.store.Write(ctx, func(tx *store.Tx) error {
		changes, err := tx.MergeServers(ctx, facts...)
		if err != nil {
			return err
		}
		if _, _, err := tx.ClaimServers(ctx, firstKeys(facts, at)...); err != nil {
			return err
		}
		l.servers = nil
		var entries []model.LogEntry
		for _, change := range changes {
			l.servers = append(l.servers, change.After)
			if s := change.After; s.Ranked {
				entry := l.admin().did(at, model.EventServerRankedByName, s.Name)
				entry.ServerID = s.ID
				entries = append(entries, entry)
			}
		}
		return tx.Log(ctx, entries...)
	})
}

func modOf(server int) model.Mod {
	switch server {
	case statsLineServer:
		return model.ModWaiter
	case silentServer:
		return model.ModP1xbraten
	default:
		return [...]model.Mod{model.ModStock, model.ModP1xbraten, model.ModSpaghettimod, model.ModRemod, model.ModZeromod}[server%5]
	}
}

// firstKeys gives a key to each server that sends records. Nobody can prove it, as it is no point of the curve.
func firstKeys(servers []model.Server, at time.Time) (claims []model.ServerClaim) {
	for i, s := range servers {
		if i != statsLineServer && i != silentServer && i != unsafeServer {
			claims = append(claims, model.ServerClaim{
				Addr: s.Addr, Key: model.NewServerKey(fmt.Sprint("demo ", i)), Name: s.Name, Proof: model.ProofConfirmed, Trusted: s.Ranked, At: at,
			})
		}
	}
	return claims
}

// server picks the server of a game.
func (l *League) server() model.Server {
	for {
		i := l.favourite(len(l.servers))
		if i != unsafeServer && (i != offlineServer || l.age < 0.9) && (l.servers[i].Ranked || l.chance(0.3)) {
			return l.servers[i]
		}
	}
}

// startGames brings the servers up to now, with games under way on a few.
func (l *League) startGames(ctx context.Context, service *stats.Service, now time.Time) error {
	for i := range l.servers {
		s := &l.servers[i]
		s.RegisteredAt, s.SeenAt, s.LiveAt = now, now, now
		if i == offlineServer {
			s.RegisteredAt, s.SeenAt, s.LostAt = now.Add(-history/10), now.Add(-history/10), now.Add(-history/11)
		}
		if i != silentServer && i != unsafeServer {
			s.AuthAt, s.ReportAt = s.SeenAt, s.SeenAt
		}
	}
	l.age = 1
	for i := range l.live {
		l.live[i] = l.startLiveGame(now, float64(liveGames-i)/(liveGames+1))
	}
	return l.showGames(ctx, service, l.servers, now)
}
