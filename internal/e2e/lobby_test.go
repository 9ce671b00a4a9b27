package e2e

import (
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// lobbyPlayer is the real game, which reaches the lobby through a relay.
type lobbyPlayer struct {
	*game.Client
	t     *testing.T
	lobby netip.AddrPort
}

func startLobbyPlayer(t *testing.T, node *testenv.Node, nick string) lobbyPlayer {
	t.Helper()
	masterPort := int(netip.MustParseAddrPort(node.MasterAddr).Port())
	client := game.StartClient(t, game.ClientConfig{Name: nick, MasterPort: masterPort})
	return lobbyPlayer{client, t, startRelay(t, node.LobbyAddr, 0, 0).addr}
}

func (p lobbyPlayer) enter() {
	p.t.Helper()
	p.Connect(p.lobby)
	p.Expect("public log")
}

// types runs a line as the player would type it, and waits for each reply in turn.
func (p lobbyPlayer) types(line string, replies ...string) {
	p.t.Helper()
	p.Skip()
	p.Do(strings.TrimPrefix(line, "/"))
	for _, reply := range replies {
		p.Expect(reply)
	}
}

// followsSteps types the next two lines that the lobby shows, up to the recovery code.
func (p lobbyPlayer) followsSteps() {
	p.t.Helper()
	makeKey, useKey := p.Expect("^/authkey .*")[0], p.Expect("^/servcmd (register|newkey) .*")[0]
	p.types(makeKey, "^saved authkeys")
	p.types(useKey)
	p.recoveryCode()
}

func (p lobbyPlayer) recoveryCode() string {
	p.t.Helper()
	return p.Expect(`recovery code is (\S+)`)[1]
}

// TestLobbyFromTheFirstAdminToAClan is one evening in the lobby, played by three
// real clients. Each part builds on those before it.
func TestLobbyFromTheFirstAdminToAClan(t *testing.T) {
	t.Parallel()
	gauthKey := auth.GenerateKey()
	official := game.StartMaster(t, map[string]string{"miu": gauthKey.Public().Reveal()})
	node := testenv.Serve(t, testenv.NodeConfig{Args: []string{"--gauth-master", official.Addr.String()}})
	e := &evening{
		t: t, node: node, secrets: []string{relayIP, gauthKey.Reveal()},
		boss: startLobbyPlayer(t, node, "boss"), pix: startLobbyPlayer(t, node, "pix"), miu: startLobbyPlayer(t, node, "stranger"),
	}
	e.registerByGauth(gauthKey)
	e.promoteAnAdmin()
	e.registerAPreparedName()
	e.inviteToAClan()
	e.replaceLostKeys()
	e.banFromTheShell()
	e.spillSecrets()
	e.checkTheLog()
	e.searchForSecrets()
}

type evening struct {
	t              *testing.T
	node           *testenv.Node
	boss, pix, miu lobbyPlayer
	adminLine      string // what boss types to act as an admin
	pixCode        string
	secrets        []string // beyond the keys and codes on the players' consoles
}

func (e *evening) registerByGauth(key auth.PrivateKey) {
	e.miu.enter()
	e.miu.types(`/authkey miu (genauthkey "a first try") sauerworld`)
	e.miu.types(`/servcmd register miu (getpubkey "sauerworld")`, "has not been prepared")
	e.miu.types("/authkey miu " + key.Reveal())
	e.miu.types("/auth", "gauth knows you as miu")
	e.miu.followsSteps()
	e.miu.types("/name miu")
}

func (e *evening) promoteAnAdmin() {
	printed := e.node.Run("admin", "promote", "boss")
	lines := regexp.MustCompile(`(?m)^/.*`).FindAllString(printed, -1)
	if len(lines) != 4 {
		e.t.Fatalf("promote printed:\n%s", printed)
	}
	e.adminLine = lines[3]
	e.secrets = append(e.secrets, secretShapes.FindAllString(printed, -1)...)

	e.boss.enter()
	for _, line := range lines[:3] {
		e.boss.types(line)
	}
	e.boss.recoveryCode()
	e.boss.types("/reconnect", "^hello boss")
	e.boss.types("/servcmd makeacc pix", "makeacc is for admins")
	e.boss.types(e.adminLine, "recognised as the admin boss")
	e.miu.Until("isadmin (getclientnum boss)")
}

func (e *evening) registerAPreparedName() {
	const register = `/servcmd register pix (getpubkey "sauerworld")`
	e.pix.enter()
	e.pix.types(register, "step 1 was skipped", "^/authkey ")
	e.boss.types("/servcmd makeacc pix", "pix is prepared for visitor pix")

	// A bystander takes the nickname too, and is quicker.
	e.miu.types(`/name pix; authkey pix (genauthkey "the bystander's") sauerworld`)
	e.miu.types(register, "kept for someone else")
	e.miu.types(`/name miu; authkey pix "" sauerworld`)

	// The three steps of the community's proposal.
	e.pix.types("/authkey pix (genauthkey (rndstr 32)) sauerworld")
	e.pix.types("/saveauthkeys", "^saved authkeys")
	e.pix.types(register, "you are registered as pix")
	e.pixCode = e.pix.recoveryCode()
	e.pix.types("/reconnect", "^hello pix, your key works")
	e.pix.types("/servcmd stats", "pix has no matches")
}

func (e *evening) inviteToAClan() {
	e.boss.types(`/servcmd addclan "[SW]" Sauer World`, `made the clan \[SW\]`)
	e.boss.types(`/servcmd addmember "[SW]" pix`, `pix is now in clan \[SW\]`)

	e.pix.types("/servcmd invite miu", "you are inviting miu")
	e.pix.types("/servcmd accept", "you have confirmed")
	e.miu.Expect("pix has confirmed")
	e.pix.Disconnect()
	e.miu.Expect("invitation .* is void")
	e.pix.enter()
	e.pix.Expect("^hello pix")
	e.miu.types("/servcmd accept", "no open invitation")

	e.pix.types("/servcmd invite miu")
	e.miu.Expect(`pix invites you to clan \[SW\]`)
	e.miu.types("/servcmd accept", "you have confirmed")
	e.pix.types("/servcmd accept", `miu is now in clan \[SW\]`)
	e.miu.types("/servcmd whoami", `you are miu of clan \[SW\]`)

	var clan struct{ Members []struct{ Name string } }
	if e.node.GetJSON("/api/v1/clans/"+url.PathEscape("[SW]"), &clan); len(clan.Members) != 2 {
		e.t.Errorf("the clan's members are %v", clan.Members)
	}
	e.miu.types("/servcmd leave", `you have left clan \[SW\]`)
}

func (e *evening) replaceLostKeys() {
	e.pix.types(`/authkey pix (genauthkey "a new computer") sauerworld; reconnect`, "not the one that is registered for pix")
	// With autoauth off, the game has to be told to offer the key.
	e.pix.types(`/autoauth 0; servcmd newkey pix (getpubkey "sauerworld") `+e.pixCode, "type /sauth")
	e.pix.types("/autoauth 1; sauth", "pix has a new key")
	e.pix.types("/reconnect", "^hello pix")

	e.miu.Skip()
	e.boss.types("/servcmd resetkey miu (getclientnum miu)", "the key of miu no longer works")
	e.miu.followsSteps()
	e.miu.types("/reconnect", "^hello miu")
}

func (e *evening) banFromTheShell() {
	e.node.Run("admin", "ban", "pix")
	e.pix.Expect("the account pix is banned")
	e.pix.Until("! (isconnected)")
	e.boss.types("/servcmd unban pix", "no longer banned")
	e.pix.enter()
	e.pix.types("/sauth", "^hello pix")
}

// spillSecrets makes the mistakes that would put secrets in the log.
func (e *evening) spillSecrets() {
	e.pix.types(`/servcmd register other (genauthkey "by mistake")`, "looks like a private key")
	e.pix.types(`/servcmd regsiter pix (getpubkey "sauerworld") `+e.pixCode, "no command regsiter")
	e.pix.types(`/say my key is (getpubkey "sauerworld") and I am at `+relayIP, "was hidden")
	e.boss.types("/say "+game.Quote(e.adminLine), "was hidden")
	e.boss.types("/say good night")
	e.miu.Expect("^boss: good night$")
}

// publicLog returns the whole log as the API gives it, oldest first.
func (e *evening) publicLog() (sentences []string) {
	for cursor := ""; ; {
		var page struct {
			Items []struct{ Text string }
			Next  string
		}
		e.node.GetJSON("/api/v1/log?limit=100&cursor="+url.QueryEscape(cursor), &page)
		for _, entry := range page.Items {
			sentences = append(sentences, entry.Text)
		}
		if cursor = page.Next; cursor == "" {
			slices.Reverse(sentences)
			return sentences
		}
	}
}

func (e *evening) checkTheLog() {
	testenv.Eventually(e.t, "the last chat to be logged", func() bool { return slices.Contains(e.publicLog(), "boss said: good night") })
	log := e.publicLog()
	rest := log
	for _, step := range []string{
		"Visitor stranger joined the lobby", "passed gauth as miu", "miu registered by gauth",
		"The operator made boss an admin", "boss registered", `boss tried "makeacc pix" and was refused`, "boss passed the admin key test",
		"boss prepared the name pix", "kept for someone else", "pix registered a prepared name", "pix passed the key test",
		"boss made the clan [SW]", "boss added pix to clan [SW]", "pix invited miu", "voided the invitation", "pix invited miu",
		"miu joined clan [SW]", "miu left clan [SW]", "failed the key test as pix", "pix set a new key", "boss reset the key of miu",
		"The operator banned pix", "boss lifted the ban on pix", "pix said: my key is [hidden]",
	} {
		at := slices.IndexFunc(rest, func(sentence string) bool { return strings.Contains(sentence, step) })
		if at < 0 {
			e.t.Fatalf("the log lacks %q, or has it out of turn:\n%s", step, strings.Join(log, "\n"))
		}
		rest = rest[at+1:]
	}
	if _, page := e.node.Get("/log"); !strings.Contains(page, "good night") {
		e.t.Error("the log's page lacks the last chat")
	}
}

// secretShapes matches keys, and the groups of four digits in codes, seeds and admin domains.
var secretShapes = regexp.MustCompile(`[0-9a-f]{40,}|[0-9a-f]{4}(-[0-9a-f]{4}){3,}`)

func (e *evening) searchForSecrets() {
	for _, p := range []lobbyPlayer{e.boss, e.pix, e.miu} {
		e.secrets = append(e.secrets, secretShapes.FindAllString(p.Output(), -1)...)
	}
	const keysAndCodesOfTheEvening = 25
	if e.secrets = slices.Compact(slices.Sorted(slices.Values(e.secrets))); len(e.secrets) < keysAndCodesOfTheEvening {
		e.t.Fatalf("only %d secrets were collected", len(e.secrets))
	}

	public := map[string]string{"the log": strings.Join(e.publicLog(), "\n")}
	_, public["the metrics"] = testenv.Get(e.t, "http://"+e.node.MetricsAddr+"/metrics")
	paths := []string{"/", "/join"}
	for _, path := range []string{
		"/log?limit=100", "/clans", "/clans/" + url.PathEscape("[SW]"), "/servers", "/leaderboard", "/search?q=i",
		"/players/boss", "/players/pix", "/players/miu",
	} {
		paths = append(paths, path, "/api/v1"+path)
	}
	for _, path := range paths {
		var status int
		if status, public[path] = e.node.Get(path); status != http.StatusOK {
			e.t.Errorf("%s: status %d", path, status)
		}
	}
	if err := e.node.Terminate(); err != nil {
		e.t.Error(err)
	}
	e.pix.Expect("the lobby is shutting down")
	public["the program's output"] = e.node.Output()

	for where, text := range public {
		for _, secret := range e.secrets {
			if strings.Contains(text, secret) {
				e.t.Errorf("%s holds %s", where, secret)
			}
		}
	}
}

func TestLobbyIsALockedGameThatAnyoneCanRegisterInWhenOpen(t *testing.T) {
	t.Parallel()
	node := testenv.Serve(t, testenv.NodeConfig{Args: []string{"--registration", "open", "--domain", "example"}})
	p := startLobbyPlayer(t, node, "Tay|Z")
	p.enter()
	p.followsSteps()
	p.types("/reconnect", `^hello Tay\|Z`)

	// None of these may change the game, upset the lobby or swallow the command after them.
	p.types(`/spectator 0; mastermode 0; setmaster 1; map ot; fog 500; spinsky 0.5; maptitle x; remip; newmap; team evil; `+
		`playermodel 2; pausegame 1; gamespeed 50; addbot; delbot; botlimit 1; botbalance 1; kick 5; clearbans; getmap; `+
		`listdemos; getdemo; recorddemo 1; stopdemo; cleardemos; checkmaps; suicide; taunt; servcmd whoami`, `you are Tay\|Z`)
	if state := p.Eval("concat (isspectator (getclientnum)) (getmastermode) (getmode) (timeremaining)"); state != "1 2 1 0" {
		t.Errorf("spectator, master mode, mode and clock are %s", state)
	}
	p.types("/authkey Tay 1; auth", "the official master does not answer")
}
