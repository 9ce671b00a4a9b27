package pickup

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// evening is a queue whose accounts are named p1 and up, after their ids.
type evening struct {
	Queue
	t *testing.T
}

func newEvening(t *testing.T, servers int64) *evening {
	t.Helper()
	e := &evening{Queue{Now: noon, Servers: map[int64]model.Server{}}, t}
	for id := range servers {
		e.Offer = append(e.Offer, id+1)
		e.seat(id + 1)
	}
	return e
}

// seat leaves just these nicknames on a server.
func (e *evening) seat(id int64, nicks ...string) {
	board := &model.Scoreboard{Clients: len(nicks), MaxClients: 8}
	for _, nick := range nicks {
		board.Players = append(board.Players, model.BoardPlayer{Nick: nick})
	}
	e.Servers[id] = model.Server{
		ID: id, Ranked: true, Tenure: model.AtAddress, SeenAt: noon, ReportAt: noon, Canary: model.Canary{Verdict: model.VerdictPassed}, Live: board,
	}
}

func request(id int64, rating int) Request {
	return Request{AccountID: id, Name: fmt.Sprint("p", id), Ladder: model.InstaDuel, Rating: rating}
}

func (e *evening) ask(r Request) {
	e.t.Helper()
	if err := e.Ask(r); err != nil {
		e.t.Fatal(err)
	}
	e.Step()
}

func (e *evening) pair() {
	e.t.Helper()
	e.ask(request(1, 1500))
	e.ask(request(2, 1500))
}

func (e *evening) refuses(id int64, words string) {
	e.t.Helper()
	if err := e.Ask(request(id, 1500)); err == nil || !strings.Contains(err.Error(), words) {
		e.t.Errorf("p%d asks and gets %v, want %q", id, err, words)
	}
}

func (e *evening) after(d time.Duration) {
	e.Now = e.Now.Add(d)
	e.Step()
}

// is checks a wish's state, reason, rival and server.
func (e *evening) is(id int64, state State, why Reason, rival, server int64) {
	e.t.Helper()
	if w := e.Of(id); w.State != state || w.Reason != why || w.RivalID != rival || w.ServerID != server {
		e.t.Errorf("p%d is %q (%q) with %d on %d, want %q (%q) with %d on %d", id, w.State, w.Reason, w.RivalID, w.ServerID, state, why, rival, server)
	}
}

func TestTheWindowWidensUntilAnyoneWillDo(t *testing.T) {
	for gap, minutes := range map[int]int{0: 0, 100: 0, 101: 1, 350: 3, 500: 4, 501: 5, 2000: 5} {
		e := newEvening(t, 1)
		e.ask(request(1, 1000))
		e.after(10 * time.Minute) // The later one's window decides.
		e.ask(request(2, 1000+gap))
		waited := 0
		for ; e.Of(1).State == Waiting; waited++ {
			e.after(time.Minute)
		}
		if e.is(1, Paired, "", 2, 1); waited != minutes {
			t.Errorf("%d apart, they are paired after %d minutes, want %d", gap, waited, minutes)
		}
	}
}

func TestTheLongestWaitGetsTheNearestRatingOnItsLadder(t *testing.T) {
	e := newEvening(t, 0)
	for id, rating := range []int{1500, 1590, 1480} {
		e.ask(request(int64(id+1), rating))
		e.after(time.Second)
	}
	e.ask(Request{AccountID: 4, Name: "p4", Ladder: model.FFADuel, Rating: 1500})
	e.is(1, Waiting, "", 3, 0)
	e.is(3, Waiting, "", 1, 0)
	e.Offer = []int64{7}
	e.seat(7)
	e.after(time.Second)
	e.is(1, Paired, "", 3, 7)
	e.is(4, Waiting, "", 0, 0)
	e.after(Life)
	e.is(2, Over, Expired, 0, 0)
}

func TestOnlyAFreeServerIsGiven(t *testing.T) {
	for name, spoil := range map[string]func(*model.Server){
		"busy":     func(s *model.Server) { s.Live.Clients = 1 },
		"password": func(s *model.Server) { s.Live.MasterMode = model.MasterPassword },
		"one seat": func(s *model.Server) { s.Live.MaxClients = 1 },
		"unranked": func(s *model.Server) { s.Ranked = false },
		"banned":   func(s *model.Server) { s.Banned = true },
		"silent":   func(s *model.Server) { s.Live = nil },
	} {
		e := newEvening(t, 1)
		s := e.Servers[1]
		spoil(&s)
		e.Servers[1] = s
		if e.pair(); e.Of(1).State != Waiting {
			t.Errorf("a server that is %s is given", name)
		}
	}
}

func TestWhoeverCameKeepsTheServerAndTheOtherRests(t *testing.T) {
	e := newEvening(t, 2)
	e.pair()
	e.seat(1, "|FR|P1")
	e.after(TimeToMeet)
	e.is(1, Waiting, RivalMissed, 0, 1)
	e.is(2, Over, Missed, 0, 0)
	e.refuses(2, "again in 5 minutes")
	e.ask(request(3, 1500))
	e.is(3, Paired, "", 1, 1)
	e.seat(1, "p1", "p3")
	e.after(time.Second)
	e.is(3, Met, "", 1, 1)
	e.after(TimeToMeet)
	e.is(3, Over, "", 0, 0)
}

func TestEachLetDownCostsALongerRest(t *testing.T) {
	e := newEvening(t, 1)
	for _, minutes := range []int{5, 15, 45, 135, 405, 720, 720} {
		e.pair()
		e.Withdraw(2)
		e.after(0)
		e.is(1, Waiting, RivalLeft, 0, 0)
		e.after(time.Duration(minutes)*time.Minute - time.Second)
		e.refuses(2, "again in 1 minute")
		e.after(time.Second)
	}
	e.after(Memory)
	e.pair()
	e.Withdraw(2)
	e.refuses(2, "again in 5 minutes")
}

func TestNobodyIsBlamedWhoMayHaveCome(t *testing.T) {
	e := newEvening(t, 2)
	e.pair()
	e.seat(1, "unnamed")
	e.after(time.Minute)
	e.seat(1)
	e.after(TimeToMeet)
	e.is(1, Over, TimeUp, 0, 0)
	e.pair()
	e.is(1, Waiting, "", 0, 0) // They are kept apart.
}

func TestALostServerIsReplaced(t *testing.T) {
	e := newEvening(t, 2)
	e.pair()
	delete(e.Servers, 1)
	e.after(time.Minute)
	e.is(1, Paired, "", 2, 2)
	e.is(2, Paired, "", 1, 2)
}

func TestLeavingTheLobbyEndsAWishUnlessItIsForTheServer(t *testing.T) {
	for _, told := range []bool{false, true} {
		e := newEvening(t, 1)
		e.Visitors = []model.Visitor{{AccountID: 1}}
		e.ask(Request{AccountID: 1, Name: "p1", Ladder: model.InstaDuel, Rating: 1500, InLobby: true})
		e.ask(request(2, 1500))
		e.Of(1).Told, e.Visitors = told, nil
		if e.after(time.Second); told {
			e.is(2, Paired, "", 1, 1)
		} else {
			e.is(1, Over, LeftLobby, 0, 0)
			e.is(2, Waiting, RivalLeft, 0, 0)
		}
	}
}

func TestAskingOverAndOverIsLimited(t *testing.T) {
	e, notices := newEvening(t, 0), 0
	for range 10 {
		e.ask(request(1, 1500))
		e.ask(request(1, 1500)) // The same wish again is free.
		if e.Announce(e.Of(1)) {
			notices++
		}
		e.Withdraw(1)
	}
	if e.refuses(1, "asked 10 times"); notices != 1 {
		t.Errorf("one player made %d notices", notices)
	}
	for id := range int64(MaxWishes) {
		if e.ask(request(id+2, 1500)); e.Announce(e.Of(id + 2)) {
			notices++
		}
	}
	if e.refuses(999, "200 players"); notices != 12 {
		t.Errorf("all made %d notices", notices)
	}
}

func TestWhateverHappensPairsAreMutualAndShareNoServer(t *testing.T) {
	const servers, players = 3, 10
	random, e, pairs := rand.New(rand.NewPCG(1, 2)), newEvening(t, servers), 0
	for range 20_000 {
		id := 1 + random.Int64N(players)
		switch w := e.Of(id); random.IntN(8) {
		case 0, 1, 2:
			r := request(id, 1300+random.IntN(500))
			r.InLobby = random.IntN(3) == 0
			_ = e.Ask(r) // Refusals are part of the evening.
			e.Visitors = append(e.Visitors[max(len(e.Visitors)-4, 0):], model.Visitor{AccountID: id})
		case 3:
			e.Withdraw(id)
		case 4:
			e.seat(1+id%servers, []string{fmt.Sprint("p", id), "unnamed"}[:random.IntN(3)]...)
		case 5:
			if w != nil {
				w.Name = "" // a ban
			}
		default:
			e.Now = e.Now.Add(time.Duration(random.IntN(300)) * time.Second)
		}
		pairs += len(e.Step())
		holder := map[int64]int64{}
		for _, w := range e.Standing() {
			if rival := e.Of(w.RivalID); w.Name == "" || w.State == Paired && (rival.State != Paired || rival.RivalID != w.AccountID || rival.ServerID != w.ServerID) {
				t.Fatalf("%+v is paired with %+v", w, rival)
			}
			if other := holder[w.ServerID]; w.ServerID != 0 && other != 0 && other != w.RivalID {
				t.Fatalf("p%d and p%d both have server %d", other, w.AccountID, w.ServerID)
			}
			holder[w.ServerID] = w.AccountID
		}
	}
	if pairs < 100 {
		t.Errorf("only %d pairs were made", pairs)
	}
}
