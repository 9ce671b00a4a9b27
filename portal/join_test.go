package portal

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
)

func (s *site) signUp(name, code string) reply {
	s.tb.Helper()
	r := s.send(s.formRequest("/join", "name", name, "code", code))
	if r.status == http.StatusSeeOther {
		return s.get(r.header.Get("Location"))
	}
	return r
}

func TestJoinFollowsTheSettings(t *testing.T) {
	open, _ := serveWorld(t, func(c *Config) {
		c.OpenRegistration, c.Domain, c.PublicHost, c.LobbyPort = true, "league", "example.org", 5000
	})
	open.page("/join?name=[x]").
		reads(`/authkey "[x]" (genauthkey "") league; saveauthkeys`, "/connect example.org 5000", `/servcmd register "[x]" (getpubkey "league")`).
		lacks("makeacc", "rndstr", "addauthkey")

	prepared, _ := serveWorld(t)
	if page := prepared.page("/join").reads("First, get a name", "makeacc").lacks("data-key", "genauthkey"); !slices.Contains(page.attrs("method"), "post") {
		t.Error("the claim code would travel in the address")
	}
	code := must(prepared.ops.PrepareName(t.Context(), ops.TheOperator(), "pix", "")).Code
	prepared.signUp("pix", strings.ToUpper(strings.ReplaceAll(code, "-", ""))).is(http.StatusOK).hasHeader("Cache-Control", "private, max-age=0").
		reads(`/servcmd register pix (getpubkey "sauerworld") `+code, "/connect 127.0.0.1 28785")
}

func TestJoinPutsNothingUncheckedInALine(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("pix")
	for _, c := range [][3]string{
		{`x"; quit; "`, "", "A name takes plain ASCII"},
		{"a\x00b", "", "A name takes plain ASCII"},
		{"!!!", "", "at least one letter"},
		{strings.Repeat("x", account.MaxNameLen+1), "", "1 to 32 characters"},
		{"PIX", "", "pix, which is taken"},
		{"miu", "; quit", "A code is 5 groups"},
	} {
		s.signUp(c[0], c[1]).is(http.StatusBadRequest).reads(c[2]).lacks("data-key", "genauthkey", "/servcmd register")
	}
	s.get("/join", "Host", "x;quit").is(http.StatusOK).reads("/connect 127.0.0.1 28785").lacks("quit")
	s.get("/join", "Host", "sw.example.org:8080").reads("/connect sw.example.org 28785")
}

func TestLongestLinesFitTheConsole(t *testing.T) {
	const consoleChars, keyDigits, domainChars = 259, 48, 64
	lines, name := cubescript.Lines{Domain: strings.Repeat("d", domainChars)}, strings.Repeat("|", account.MaxNameLen)
	for _, line := range []string{lines.AuthKey(name, strings.Repeat("f", keyDigits)), lines.Register(name, "3f9a-02bc-77d1-e0a4-5b68")} {
		if len(line) > consoleChars {
			t.Errorf("%d characters: %s", len(line), line)
		}
	}
}

func TestJoinRefusesWhatTheLobbyWould(t *testing.T) {
	s, w := serveWorld(t, func(c *Config) { c.OpenRegistration = true })
	w.Player("Bolt")
	claim := must(s.ops.PrepareName(t.Context(), ops.TheOperator(), "milo", ""))
	for name, want := range map[string]string{"B0lt": "Bolt", "milo": "The name milo is kept for someone else", "mi1o": "is kept for someone else"} {
		s.signUp(name, "").is(http.StatusBadRequest).reads(want).lacks("data-key", "genauthkey", "/servcmd register", `href="/players/B0lt"`)
	}
	s.signUp("milo", "").reads("Claim code")
	s.signUp("milo", secret.NewCode()).is(http.StatusBadRequest).reads("That code is wrong").lacks("data-key")
	s.signUp("milo", claim.Code).is(http.StatusOK).reads("/servcmd register milo")
	s.signUp("Thunder", "").is(http.StatusOK).reads("/servcmd register Thunder")
}

func TestJoinMakesNoKeyWhileTheDatabaseIsAway(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("pix")
	must(0, s.store.Close())
	if r := s.signUp("pix", "").reads("The name cannot be checked just now").lacks("data-key", "genauthkey"); r.status < http.StatusInternalServerError {
		t.Errorf("status %d", r.status)
	}
}

func TestJoinTellsAnImportedPlayerHowToFileTheKey(t *testing.T) {
	s, w := serveWorld(t, func(c *Config) { c.Domain = "league" })
	w.Player("pix")
	s.signUp("pix", "").reads("Is it yours? Open its profile , or see Key from another master?", `make the copy’s last word "league"`)
}
