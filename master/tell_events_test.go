package master

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
)

// failingEvents cannot read its events.
type failingEvents struct{ Events }

func (failingEvents) Result(context.Context, *model.JudgedMatch, func(string) string) ([]string, error) {
	return nil, errors.New("no events today")
}

func TestARecordIsAcknowledgedThoughItsEventCannotBeRead(t *testing.T) {
	n := start(t, func(cfg *Config) { cfg.Events = failingEvents{} })
	p := n.keyed(gameAt(t, trusted), auth.GenerateKey()).withDuellists()
	if told := p.mustStore(p.duel()); !strings.Contains(told, "match: ") {
		t.Errorf("the players were told %q", told)
	}
}
