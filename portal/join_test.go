package portal

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cubescript"
)

func (s *site) signUp(name, code string) reply {
	s.tb.Helper()
	form := url.Values{"name": {name}, "code": {code}}
	req := must(http.NewRequest(http.MethodPost, s.origin+"/join", strings.NewReader(form.Encode())))
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return s.send(req)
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
	prepared.signUp("pix", "3F9A02BC77D1E0A45B68").is(http.StatusOK).hasHeader("Cache-Control", "no-store").
		reads(`/servcmd register pix (getpubkey "sauerworld") 3f9a-02bc-77d1-e0a4-5b68`, "/connect 127.0.0.1 28785")
}

func TestJoinPutsNothingUncheckedInALine(t *testing.T) {
	s, w := serveWorld(t)
	w.Player("pix")
	for _, c := range [][3]string{
		{`x"; quit; "`, "", "A name takes plain ASCII"},
		{"a\x00b", "", "A name takes plain ASCII"},
		{"!!!", "", "at least one letter"},
		{strings.Repeat("x", account.MaxNameLen+1), "", "1 to 32 characters"},
		{"PIX", "", "The name pix is taken"},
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
