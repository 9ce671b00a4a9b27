package command

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/ops"
)

func TestAWebhooksKeysAreNeverRepeated(t *testing.T) {
	const address, secret = "https://example.org/t0ken", "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
	l := sqliteLobby(t, ops.Open)
	words := []string{"bot", "json", "wars", address, secret}
	for i := range words {
		for j := range i {
			swapped := append([]string{"addwebhook"}, words...)
			swapped[i+1], swapped[j+1] = words[j], words[i]
			_, err := l.try(swapped...)
			if err == nil {
				t.Fatalf("%q was taken", swapped)
			}
			mustLack(t, err.Error(), "t0ken", "AAEC")
		}
	}
	l.boss().types("addwebhook "+address+" discord all", "does not work in the lobby")
	mustHold(t, l.shell(append([]string{"addwebhook"}, words...)...), "test message is queued")
	mustLack(t, l.log()+l.shell("webhooks"), "t0ken", "AAEC")
}
