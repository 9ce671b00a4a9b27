package info

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

var ctf = &model.Scoreboard{
	Description: "\f3Жизнь \f7club", Mode: 12, Map: "reissen", SecondsLeft: 312, Paused: true, Speed: 250,
	MasterMode: model.MasterAuth, Clients: 2, MaxClients: 16,
	Players: []model.BoardPlayer{
		{Nick: "Ýß|pix", Team: "good", Frags: -2, Deaths: 300, Flags: 1, Teamkills: 4, Accuracy: 140},
		{Nick: "miu", Team: "evil", Spectator: true, Master: true, Client: 1},
		{Nick: "bot", Team: "evil", Frags: 7, Bot: true, Client: 128},
	},
	Teams: []model.Team{{Name: "good", Score: 1}, {Name: "evil", Score: -1}},
}

func listen(t *testing.T) *net.UDPConn {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

// scoreboard asks a server that shows ctf, and whose replies pass through edit and leave from sender.
func scoreboard(t *testing.T, wait time.Duration, sender *net.UDPConn, edit func([][]byte) [][]byte) (*model.Scoreboard, error) {
	t.Helper()
	server := listen(t)
	if sender == nil {
		sender = server
	}
	go func() {
		buf := make([]byte, 100)
		for {
			n, from, err := server.ReadFromUDPAddrPort(buf)
			if err != nil {
				return
			}
			for _, reply := range edit(Replies(buf[:n], ctf)) {
				_, _ = sender.WriteToUDPAddrPort(reply, from)
			}
		}
	}()
	client := NewClient(listen(t))
	defer client.Close()
	ctx, cancel := context.WithTimeout(t.Context(), wait)
	defer cancel()
	port := server.LocalAddr().(*net.UDPAddr).AddrPort()
	return client.Scoreboard(ctx, netip.AddrPortFrom(port.Addr(), port.Port()-1))
}

func each(edit func([]byte) []byte) func([][]byte) [][]byte {
	return func(replies [][]byte) [][]byte {
		for i := range replies {
			replies[i] = edit(replies[i])
		}
		return replies
	}
}

func TestScoreboardSurvivesTheNetwork(t *testing.T) {
	requests := 0
	for name, edit := range map[string]func([][]byte) [][]byte{
		"as sent":  slices.Clone[[][]byte],
		"doubled":  func(r [][]byte) [][]byte { return slices.Concat(r, r) },
		"reversed": func(r [][]byte) [][]byte { slices.Reverse(r); return r },
		"lossy": func(r [][]byte) [][]byte {
			if requests++; requests <= 3 && requests != 2 {
				return r[:len(r)-1]
			}
			return r
		},
	} {
		got, err := scoreboard(t, time.Minute, nil, edit)
		if diff := cmp.Diff(ctf, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", name, err, diff)
		}
	}
}

func TestBadRepliesAreIgnored(t *testing.T) {
	for name, tt := range map[string]struct {
		sender *net.UDPConn
		edit   func([]byte) []byte
	}{
		"cut short":       {nil, func(r []byte) []byte { return r[:len(r)-1] }},
		"oversized":       {nil, func(r []byte) []byte { return append(r, make([]byte, maxReply)...) }},
		"another nonce":   {nil, func(r []byte) []byte { r[len(request{})-1]++; return r }},
		"another address": {listen(t), bytes.Clone},
	} {
		if got, err := scoreboard(t, 200*time.Millisecond, tt.sender, each(tt.edit)); !errors.Is(err, ErrSilent) {
			t.Errorf("%s: got %+v and %v, want ErrSilent", name, got, err)
		}
	}
}

func TestHalfABoardIsNoBoard(t *testing.T) {
	got, err := scoreboard(t, time.Second, nil, func(r [][]byte) [][]byte { return r[:min(len(r), 2)] })
	if err != nil || got.Map != ctf.Map || got.Players != nil || got.Teams != nil {
		t.Errorf("got %+v and %v, want the plain reply alone", got, err)
	}
}

func TestPlainReplyIsTheStockServers(t *testing.T) {
	fresh := &model.Scoreboard{MaxClients: 8, Description: "x"}
	stock := []byte{0x01, 0x00, 0x05, 0x80, 0x04, 0x01, 0x00, 0x00, 0x08, 0x00, 0x00, 'x', 0x00}
	if got := PlainReply([]byte{1}, fresh); !bytes.Equal(got, stock) {
		t.Errorf("got % x, want % x", got, stock)
	}
	for _, request := range [][]byte{nil, {0, 1, 0xff}, bytes.Repeat([]byte{1}, MaxRequest+1)} {
		if got := PlainReply(request, fresh); got != nil {
			t.Errorf("request % x was answered", request)
		}
	}
}

func TestCaptureTeamsListTheirBases(t *testing.T) {
	reply := new(cube.Writer).Int(extAck, extVersion, extOK, 9, 100).
		Text("good").Int(10000, 3, 0, 1, 2).Text("evil").Int(12, 0).Bytes()
	got, ok := parseTeams(reply)
	if want := []model.Team{{Name: "good", Score: 10000}, {Name: "evil", Score: 12}}; !ok || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, ok, want)
	}
}

func FuzzReply(f *testing.F) {
	for _, request := range [][]byte{{1}, {0, 1, 0xff}, {0, 2}} {
		replies := Replies(request, ctf)
		f.Add(replies[0][len(request):], replies[len(replies)-1][len(request):])
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		fits := func(text string, limit int) {
			if !utf8.ValidString(text) || utf8.RuneCountInString(text) > limit {
				t.Errorf("%q is not up to %d characters of UTF-8", text, limit)
			}
		}
		Replies(first, ctf)
		if board, ok := parsePlain(first); ok {
			fits(board.Description, maxDescription)
			fits(board.Map, model.MaxMapName)
			again, _ := parsePlain(PlainReply([]byte{1}, board)[1:])
			if diff := cmp.Diff(board, again); diff != "" {
				t.Errorf("a board changed on being sent again:\n%s", diff)
			}
		}
		teams, _ := parseTeams(first)
		for _, team := range teams {
			fits(team.Name, maxTeamName)
		}
		var ro roster
		ro.add(first)
		ro.add(second)
		players, _ := ro.players()
		for _, p := range players {
			fits(p.Nick, maxNick)
			fits(p.Team, maxTeamName)
		}
	})
}
