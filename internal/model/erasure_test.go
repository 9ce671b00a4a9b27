package model

import "testing"

func TestErasureTakesOutWordsAndNothingElse(t *testing.T) {
	e := Erasure{AccountID: 7, Anywhere: []string{"operator", "|x|", "pix", "era", "erased"}, Alone: []string{"gg"}}
	for _, c := range []struct {
		entry LogEntry
		want  string
	}{
		{LogEntry{Actor: "Visitor a", Params: []string{"PIX, pixel, [SW]pix, épix and a|x|b"}}, "Visitor a said: [erased], pixel, [SW][erased], é[erased] and a[erased]b"},
		{LogEntry{Actor: "Visitor gg", Params: []string{"gg all"}}, "Visitor [erased] said: gg all"},
		{LogEntry{ActorID: 7, Params: []string{"gg all"}}, " said: [erased] all"},
		{LogEntry{Actor: ActorOperator, Params: []string{"an era"}}, "The operator said: an [erased]"},
		{LogEntry{ActorID: 8, Actor: "pix_2", Params: []string{"hi"}}, "pix_2 said: hi"},
	} {
		c.entry.Event = EventSaid
		once, _ := e.Entry(c.entry)
		if _, again := e.Entry(once); once.Sentence() != c.want || again {
			t.Errorf("got %q, want %q; a second pass changes it: %v", once.Sentence(), c.want, again)
		}
	}
}
