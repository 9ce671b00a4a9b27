package client_test

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/wire"
)

// A game server checks a player's key when they join, and reports their score
// at intermission.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	playerKey := auth.GenerateKey()

	master := client.New(client.Config{Addr: startMaster(playerKey.Public()), Port: 28785})
	go master.Run(ctx) //nolint:errcheck // Always nil.

	// The player sends N_AUTHTRY with a name.
	challenge, err := master.Challenge(ctx, "pix")
	if err != nil {
		fmt.Println("no challenge:", err)
		return
	}
	// The game gets challenge.Text in N_AUTHCHAL, and replies with N_AUTHANS.
	answer, _ := playerKey.Answer(challenge.Text)
	login, err := challenge.Confirm(ctx, answer)
	if err != nil {
		fmt.Println("not confirmed:", err)
		return
	}
	// Keep the login with the player. If login.Lost() closes, send N_REQAUTH.
	fmt.Println(login.Name(), "is confirmed")

	match := client.Match{Mode: 3, Map: "turbine", Players: []client.Player{
		{Login: login, Score: client.Score{Frags: 31, Deaths: 20, Damage: 3100, ShotDamage: 7200}},
	}}
	for i, err := range master.Report(ctx, match) {
		fmt.Println(match.Players[i].Login.Name(), "is stored:", err == nil)
	}
	// Output:
	// pix is confirmed
	// pix is stored: true
}

// startMaster stands in for a real master, for one link and one key.
func startMaster(key auth.PublicKey) (addr string) {
	return serveOnce(func(conn net.Conn) {
		challenge := auth.NewChallenge(key)
		for r := wire.NewReader(conn); ; {
			lines, err := r.ReadLines()
			if err != nil {
				return
			}
			for line := range strings.Lines(lines) {
				_, _ = conn.Write(reply(line, &challenge))
			}
		}
	})
}

func reply(line string, challenge *auth.Challenge) []byte {
	verb, rest := wire.Cut(line)
	id, value, _ := wire.ParseReply(rest)
	switch {
	case verb == wire.RegServ:
		return wire.AppendSuccReg(nil)
	case verb == wire.ReqAuth:
		return wire.AppendChalAuth(nil, id, challenge.Text())
	case verb == wire.ConfAuth && challenge.Verify(value):
		return wire.AppendSuccAuth(nil, id)
	case verb == wire.Stats:
		var out []byte
		_, rows, _ := wire.ParseStats(rest)
		for row, err := range rows {
			if err == nil {
				out = wire.AppendSuccStats(out, row.ID)
			}
		}
		return out
	}
	return wire.AppendFailAuth(nil, id)
}

func serveOnce(serve func(net.Conn)) (addr string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	go func() {
		defer listener.Close()
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			serve(conn)
		}
	}()
	return listener.Addr().String()
}
