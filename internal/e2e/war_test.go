package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/load"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/mastertest"
	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/record/recordtest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (
	hookToken  = "t0ken-in-the-path"
	hookSecret = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
)

// allowReceiver lets a node post to a [hookReceiver].
var allowReceiver = []string{"--webhooks-allow-private"}

// A hookReceiver answers 503 until it is up, and takes only what is signed.
type hookReceiver struct {
	mu sync.Mutex
	up bool
	// refused holds the ids that came while it was down.
	refused []string
	taken   []hookMessage
}

type hookMessage struct {
	ID, Type, Title, URL string
	Lines                []string
}

func (h *hookReceiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	verifier, _ := standard.NewWebhook(hookSecret)
	switch m := (hookMessage{ID: r.Header.Get("webhook-id")}); {
	case !h.up:
		h.refused = append(h.refused, m.ID)
		w.WriteHeader(http.StatusServiceUnavailable)
	case verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &m) != nil:
		w.WriteHeader(http.StatusUnauthorized)
	default:
		h.taken = append(h.taken, m)
	}
}

func (h *hookReceiver) comeUp() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.up = true
}

func (h *hookReceiver) seen() (refused []string, taken []hookMessage) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.refused, h.taken
}

func TestWarReachesAWebhookThatWasDownAcrossARestart(t *testing.T) {
	testenv.EachDB(t, func(t *testing.T, db string) {
		t.Parallel()
		receiver := &hookReceiver{}
		web := httptest.NewServer(receiver)
		t.Cleanup(web.Close)
		node := testenv.Serve(t, testenv.NodeConfig{DB: db, Args: allowReceiver})
		keys := foundWarClans(t, node)
		said := node.Run("admin", "addwebhook", "bot", "json", "wars", web.URL+"/"+hookToken, hookSecret)
		playBestOfThree(t, node, keys)

		testenv.Eventually(t, "the test message and three games to wait", func() bool {
			time.Sleep(200 * time.Millisecond) // Each look starts the program.
			listed := node.Run("admin", "webhooks")
			said += listed
			return strings.Contains(listed, "4 waiting") && strings.Contains(listed, "failing: it answered 503")
		})
		_, body := node.Get(link.Series(3))
		testenv.MustHold(t, body, "<h1>[FR] leads LK 2 : 1</h1>")

		// The node is away for an hour, in which the war comes to be over.
		if err := node.Terminate(); err != nil {
			t.Fatal(err)
		}
		said += node.Output()
		storetest.Exec(t, db, "UPDATE matches SET ended_at = ended_at - 3600, received_at = received_at - 3600")
		receiver.comeUp()
		node.Restart()

		var wars api.Wars
		node.GetJSON(link.API+link.ClanWars("LK").String(), &wars)
		if len(wars.Items) != 1 || wars.Record.Losses != 1 || wars.Items[0].Games != (api.Record{Wins: 1, Losses: 2}) {
			t.Fatalf("want one war, lost 1 : 2, got %+v", wars)
		}
		page := link.Series(wars.Items[0].Series)
		_, body = node.Get(page)
		testenv.MustHold(t, body, "<h1>[FR] beats LK 2 : 1</h1>", "reissen", "forge", "dust2")
		testenv.Eventually(t, "five messages", func() bool { _, taken := receiver.seen(); return len(taken) >= 5 })

		refused, taken := receiver.seen()
		var got []string
		for _, m := range taken {
			got = append(got, m.Type+": "+m.Title)
		}
		want := []string{
			"webhook.test: The webhook bot works", "match.finished: [FR] beats LK 9 : 4", "match.finished: LK beats [FR] 8 : 7",
			"match.finished: [FR] beats LK 6 : 5", "war.finished: [FR] beats LK 2 : 1",
		}
		if !slices.Equal(got, want) || !slices.Equal(slices.Compact(refused), []string{taken[0].ID}) {
			t.Fatalf("got %q with the first id %s, after refusing %q; want %q", got, taken[0].ID, refused, want)
		}
		if war := taken[4]; war.URL != node.URL(page) || !slices.Equal(war.Lines, []string{
			"Insta team on reissen, 9 : 4", "Insta team on forge, 7 : 8", "Insta team on dust2, 6 : 5",
		}) {
			t.Errorf("got %+v", war)
		}
		_, log := node.Get(link.Log)
		testenv.MustHold(t, log, "added the webhook")
		testenv.MustLack(t, said+node.Output()+log, hookToken, strings.TrimPrefix(hookSecret, "whsec_"), web.URL)
	})
}

// warPlayers has the two of [FR], and then the two of LK.
var warPlayers = []string{"ann", "bob", "cat", "dan"}

func foundWarClans(t *testing.T, node *testenv.Node) (keys []auth.PrivateKey) {
	t.Helper()
	var accounts []byte
	for i, name := range warPlayers {
		keys = append(keys, auth.GenerateKey())
		accounts = fmt.Appendf(accounts, "adduser %q %q\n", name, keys[i].Public().Reveal())
	}
	cfg := filepath.Join(t.TempDir(), "master.cfg")
	if err := os.WriteFile(cfg, accounts, 0o600); err != nil {
		t.Fatal(err)
	}
	node.Run("import", cfg)
	for i, tag := range []string{"[FR]", "LK"} {
		node.Run("admin", "addclan", tag)
		node.Run("admin", "addmember", tag, warPlayers[2*i])
		node.Run("admin", "addmember", tag, warPlayers[2*i+1])
	}
	return keys
}

// playBestOfThree logs the players in on a server, and sends the records of their games.
func playBestOfThree(t *testing.T, node *testenv.Node, keys []auth.PrivateKey) {
	t.Helper()
	ctx, must := acts(t)
	info, err := mastertest.Listen(netip.MustParseAddr("127.0.0.1"))
	must(err)
	defer info.Close()
	server := client.New(client.Config{Addr: node.MasterAddr, Port: info.Addr().Port(), Key: new(auth.GenerateKey())})
	go server.Run(ctx) //nolint:errcheck // Always nil.
	must(server.Registered(ctx))
	logins := make([]*client.Login, len(keys))
	for i, name := range warPlayers {
		testenv.Eventually(t, name+" to log in", func() bool {
			logins[i], err = load.Login(ctx, server, name, keys[i])
			return err == nil
		})
	}
	for game, frags := range [][2]int{{9, 4}, {7, 8}, {6, 5}} {
		b := recordtest.New(recordtest.InstaTeam, []string{"reissen", "forge", "dust2"}[game]).Lock()
		var players []record.Who
		for i, name := range warPlayers {
			players = append(players, b.Player(name, int64(i+1), []string{"good", "evil"}[i/2]))
		}
		rec := b.At(time.Minute).Frag(players[0], players[2], frags[0]).Frag(players[3], players[1], frags[1]).Finish()
		for i := range rec.Players {
			rec.Players[i].Ticket = logins[i].Ticket()
		}
		must(server.Send(ctx, rec))
	}
}
