package portal

import (
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestLogPagesBothWaysAndForgivesSlips(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("[FR]", "pinix")
	pinix := w.Player("pinix")
	var want []string
	for id := int64(7); id > 0; id-- {
		w.Write(func(tx *store.Tx) error {
			return tx.Log(t.Context(), model.LogEntry{Event: model.EventSaid, ActorID: pinix, Params: []string{"hello"}})
		})
		want = append(want, link.LogEntry(id))
	}
	if got := s.walk("/log?player=pinix&limit=2", "/log/"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	page := s.page("/log?kind=chat&player=pinx&clan=FR").reads("Did you mean pinix", "Did you mean [FR]", "hello")
	if values := page.attrs("value"); !slices.Contains(values, "pinx") || !slices.Contains(values, "FR") {
		t.Errorf("the form holds %q", values)
	}
	s.page("/log?kind=admin").reads("No entry fits")
}
