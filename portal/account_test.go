package portal

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates/link"
)

// keyOf returns the key that the master would challenge for a name, and whose account that is.
func (s *site) keyOf(name string) (owner, key string) {
	must(0, s.accounts.Refresh(s.tb.Context()))
	entry, _ := s.accounts.Lookup(name)
	public, _ := entry.Key()
	return entry.Name, public.Reveal()
}

func (s *site) mustHaveKey(name, wantOwner, wantKey string) {
	s.tb.Helper()
	if owner, key := s.keyOf(name); owner != wantOwner || key != wantKey {
		s.tb.Errorf("%s leads to %q with the key %q, want %q and %q", name, owner, key, wantOwner, wantKey)
	}
}

func (s *site) addAccount(name string) error {
	return second(s.ops.AddAccount(s.tb.Context(), ops.TheOperator(), name, auth.GenerateKey().Public()))
}

func (s *site) mustBeHeld(names ...string) {
	s.tb.Helper()
	for _, name := range names {
		if err := s.addAccount(name); model.CodeOf(err) != model.Conflict {
			s.tb.Errorf("registering %s: %v", name, err)
		}
	}
}

func (v visitor) addKey(label string) string {
	v.tb.Helper()
	key := auth.GenerateKey().Public().Reveal()
	v.follow(v.post(link.NameKey, "label", label)).reads("/authkey")
	v.follow(v.post(link.AddKey, "label", label, "key", key)).reads("now logs you in").lacks(key[1:])
	return key
}

func (v visitor) mustRedirect(from, to string) {
	v.tb.Helper()
	v.get(from).is(http.StatusFound).hasHeader("Location", to)
	v.page(to)
}

func TestRenameKeepsKeysAndLinks(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, w := serve(t, st), statstest.New(t, st)
		v := s.signIn("Bolt", ops.Owner)
		_, first := s.keyOf("Bolt")
		w.Record(w.Duel("miu", 3, "other", 1))

		v.post(link.Rename, "name", "M1u").is(http.StatusSeeOther) // 1 looks like l, not like i
		v.follow(v.post(link.Rename, "name", "a/b?")).reads("You are now a/b?", "once Bolt, M1u")
		s.mustHaveKey("bolt", "a/b?", first)
		s.mustHaveKey("a/b?", "a/b?", "")
		s.mustBeHeld("Bolt", "B0lt", "A/B?")
		s.mustRedirect("/players/bolt?mode=3", "/players/a%2Fb%3F?mode=3")
		s.mustRedirect("/api/v1/players/miu/vs/M1u", "/api/v1/players/miu/vs/a%2Fb%3F")
		s.mustRedirect("/feed.atom?player=miu&player2=Bolt", "/feed.atom?player=miu&player2=a%2Fb%3F")
		s.page("/log").reads("gave up the name Bolt")
		v.post(link.Rename, "name", "third").is(http.StatusTooManyRequests).reads("2 new names in 30 days")

		// A name without a key is anyone's, and then no longer redirects.
		must(0, s.addAccount("M1u"))
		s.page("/players/M1u")
		own := v.addKey("")
		v.follow(v.post(link.RemoveKey, "name", "Bolt")).reads("is removed")
		s.mustHaveKey("a/b?", "a/b?", own)
		s.mustHaveKey("Bolt", "a/b?", "")
		v.get(link.Account).is(http.StatusSeeOther) // It had signed in with that key.
		must(0, s.addAccount("Bolt"))
	})
}

func TestRenamingBackTakesTheKeyAlong(t *testing.T) {
	s, _ := serveWorld(t)
	v := s.signIn("pix", ops.Owner)
	_, key := s.keyOf("pix")
	must(0, s.addAccount("Bolt"))
	must(s.ops.PrepareName(t.Context(), ops.TheOperator(), "kept", ""))
	for name, says := range map[string]string{"B0lt": "too like Bolt", "kept": "kept for someone else", "a b": "no space", "pix": "your name already"} {
		if r := v.post(link.Rename, "name", name).reads(says); !strings.Contains(r.body, `value="`+name+`"`) {
			t.Errorf("the form has lost %q", name)
		}
	}
	v.post(link.Rename, "name", "neo").is(http.StatusSeeOther)
	v.follow(v.post(link.Rename, "name", "Pix")).reads("once neo")
	s.mustHaveKey("pix", "Pix", key)
	s.mustHaveKey("neo", "Pix", "")
}

func TestEachKeyHasANameOfItsOwn(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		v := s.signIn("pix", ops.Owner)
		_, first := s.keyOf("pix")
		v.post(link.RemoveKey, "name", "pix").reads("your last key")
		laptop := v.addKey("laptop")
		s.mustHaveKey("pix", "pix", first)
		s.mustHaveKey("PIX/laptop", "pix", laptop)
		s.mustBeHeld("pix/laptop", "pix/1apt0p")

		private := auth.GenerateKey().Reveal()
		v.post(link.AddKey, "label", "x", "key", private).reads("looks like the private key").lacks(private)
		v.post(link.AddKey, "label", "x", "key", laptop).reads("already belongs to an account")
		v.post(link.NameKey, "label", "Laptop").reads("another label")
		v.post(link.NameKey, "label", `a"b`).reads("letters, digits and dashes")
		for i := range ops.MaxKeys - 2 {
			v.addKey("k" + strconv.Itoa(i+2))
		}
		v.post(link.NameKey, "label", "ninth").reads("at most 8 keys")

		entry, _ := s.accounts.Lookup("pix/laptop")
		v.follow(v.post(link.RemoveKey, "name", "pix/laptop")).reads("pix/k2")
		s.mustHaveKey("pix/laptop", "", "")
		if now, _ := s.accounts.ByID(entry.ID); now.HasKey(entry.KeyID()) || !now.HadKey(entry.KeyID(), time.Now().Add(-time.Minute)) {
			t.Error("a removed key must end for later matches only")
		}
		must(s.ops.ResetKey(t.Context(), ops.TheOperator(), "pix"))
		s.mustHaveKey("pix/k2", "", "")
	})
}

func TestRecoveryCodes(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("imported")
	given := must(s.ops.GiveRecoveryCode(t.Context(), ops.TheOperator(), "imported"))
	if _, err := s.ops.GiveRecoveryCode(t.Context(), ops.TheOperator(), "imported"); model.CodeOf(err) != model.Conflict {
		t.Errorf("an admin replaced a code: %v", err)
	}
	if !secret.Matches(given.Code, must(s.store.RecoveryHash(t.Context(), w.Player("imported")))) {
		t.Error("the code that was given is not the account's")
	}

	v := s.signIn("pix", ops.Owner)
	code := regexp.MustCompile(`([0-9a-f]{4}-){4}[0-9a-f]{4}`).FindString(v.post(link.RecoveryCode).is(http.StatusOK).text())
	v.post(link.Unlock, "code", recoveryCode).is(http.StatusForbidden)
	v.follow(v.post(link.Unlock, "code", code)).lacks(code)
	s.page("/log").reads("made a new recovery code").lacks(code, given.Code)
}

func TestDownloadHoldsOnesDataAndNoKey(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, w := serve(t, st), statstest.New(t, st)
		w.Record(w.Duel("pix", 7, "miu", 3))
		key := auth.GenerateKey().Public().Reveal()
		w.Write(func(tx *store.Tx) error {
			chat := make([]model.LogEntry, model.MaxLimit+1)
			for i := range chat {
				chat[i] = model.LogEntry{Event: model.EventSaid, ActorID: w.Player("pix"), Params: []string{"gg"}}
			}
			must(tx.SetKey(t.Context(), w.Player("pix"), key, "", time.Now()))
			return tx.Log(t.Context(), chat...)
		})
		r := s.signIn("pix", ops.Player).page(link.OwnData).lacks(key[1:])
		var data ops.OwnData
		must(0, json.Unmarshal([]byte(r.body), &data))
		if data.Account.Name != "pix" || len(data.SignIns) != 1 || len(data.Matches) != 1 || data.Matches[0].Frags != 7 || data.Matches[0].Map != "ot" ||
			strings.Count(r.body, "pix said: gg") != model.MaxLimit+1 {
			t.Errorf("got %.600s", r.body)
		}
	})
}
