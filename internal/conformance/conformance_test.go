package conformance_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/conformance"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// The cases themselves are played in package e2e.

func TestCheckNamesEachMistake(t *testing.T) {
	const ann, bob, eve = conformance.Ann, conformance.Bob, conformance.Eve
	right := func() conformance.Outcome {
		return conformance.Outcome{
			Results: map[conformance.Role]model.Result{ann: model.Win, bob: model.Loss},
			Rated:   []conformance.Role{bob, ann},
			Scores:  map[conformance.Role]conformance.Score{ann: {Frags: 2}},
		}
	}
	c := conformance.Case{Want: right()}
	c.Want.Rated = nil
	if err := c.Check(right()); err != nil {
		t.Errorf("the right result fails: %v", err)
	}
	for want, spoil := range map[string]func(*conformance.Outcome){
		"is unrated (bots), and should be rated": func(o *conformance.Outcome) { o.Unrated = "bots" },
		"are map[ann:loss bob:loss]":             func(o *conformance.Outcome) { o.Results[ann] = model.Loss },
		"eve:loss":                               func(o *conformance.Outcome) { o.Results[eve] = model.Loss },
		"those rated are [ann]":                  func(o *conformance.Outcome) { o.Rated = o.Rated[1:] },
		"ann has {Frags:0":                       func(o *conformance.Outcome) { o.Scores = nil },
	} {
		got := right()
		spoil(&got)
		if err := c.Check(got); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTrialRefusesWhatItMustNotPlay(t *testing.T) {
	addr := netip.MustParseAddrPort
	for want, spoil := range map[string]func(*conformance.Trial){
		"192.0.2.1:28785 is not a port of this machine": func(c *conformance.Trial) { c.Servers[0] = addr("192.0.2.1:28785") },
		"0.0.0.0:28797 is not a port of this machine":   func(c *conformance.Trial) { c.Master = addr("0.0.0.0:28797") },
		"[::1]:28785 is not":                            func(c *conformance.Trial) { c.Servers[1] = addr("[::1]:28785") },
		"127.0.0.2:28785 is given twice":                func(c *conformance.Trial) { c.Servers[1] = c.Servers[0] },
		`no case has "kiks"`:                            func(c *conformance.Trial) { c.Only = append(c.Only, "kiks") },
		"needs CN":                                      func(c *conformance.Trial) { c.Commands.Kick = "#kick" },
	} {
		trial := conformance.Trial{
			Master: addr("127.0.0.1:28797"), Servers: []netip.AddrPort{addr("127.0.0.2:28785"), addr("127.0.0.3:28785")}, Only: []string{"kicks"},
		}
		if err := trial.Validate(); err != nil {
			t.Fatal(err)
		}
		spoil(&trial)
		if err := trial.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFactsNameWhatARecordLacks(t *testing.T) {
	rec := &record.Record{
		Players: []record.Player{{Name: "ann_7"}, {Nick: "guest"}},
		Events: []record.Event{
			{Kind: record.Death, Player: 1, By: 0, Weapon: record.Rifle, Value: 1},
			{Kind: record.Leave, Player: 0, By: record.Server},
		},
	}
	err := conformance.Facts{"death guest ann 4 1", "death guest ann 4 1", "leave ann guest"}.Check(rec)
	for _, want := range []string{`lacks "death guest ann 4 1"` + "\n", `lacks "leave ann guest", and has "leave ann server"`, "ann made 1 frags by rifle, and has 0 shots"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}

	rec.Players[0].Damage, rec.Players[0].ShotDamage = 100, 200
	rec.Players[0].Weapons[record.Rifle] = record.WeaponScore{Shots: 2, Damage: 100, ShotDamage: 200}
	if err := (conformance.Facts{"leave ann server", "death guest ann 4 1"}).Check(rec); err != nil {
		t.Errorf("a true record fails: %v", err)
	}
}
