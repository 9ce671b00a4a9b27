package master

import (
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

var someTicket = ticket{login{account: 7, key: 1 << 40}, time.Unix(1_800_000_000, 0)}

func TestTicketIsGoodOnlyUnchangedAndForItsServer(t *testing.T) {
	ours, server := tickets{[]byte("ours")}, model.NewServerKey("server")
	text := ours.sign(someTicket, server)
	if got, ok := ours.read(text, server); !ok || got != someTicket || !wire.IsWord(text) || len(text) > record.MaxTicket {
		t.Errorf("%q reads as %+v, %v", text, got, ok)
	}
	_, elsewhere := ours.read(text, model.NewServerKey("other"))
	_, otherMaster := tickets{[]byte("theirs")}.read(text, server)
	if elsewhere || otherMaster {
		t.Errorf("good for another server: %v, at another master: %v", elsewhere, otherMaster)
	}
	for i := range text {
		for _, changed := range []string{text[:i], text[:i] + map[bool]string{true: "B", false: "A"}[text[i] == 'A'] + text[i+1:]} {
			if _, ok := ours.read(changed, server); ok {
				t.Errorf("%q passes for %q", changed, text)
			}
		}
	}
}

func BenchmarkTicket(b *testing.B) {
	ours, server := tickets{[]byte("ours")}, model.NewServerKey("server")
	for b.Loop() {
		ours.read(ours.sign(someTicket, server), server)
	}
}
