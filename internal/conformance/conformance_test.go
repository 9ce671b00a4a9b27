package conformance_test

import (
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/conformance"
	"github.com/sauerworld/sauerworld/internal/model"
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
