package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/master/client"
	"github.com/sauerworld/sauerworld/master/record"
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

// A server with a key sends the record of a match, and keeps it until the master has answered.
func ExampleClient_Send() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	serverKey := auth.GenerateKey() // Made once, and kept on disk.
	master := client.New(client.Config{
		Addr: startMaster(serverKey.Public()), Port: 28785, Key: &serverKey,
		OnTell: func(m client.Message) { fmt.Println("for the players:", m.Text) },
	})
	go master.Run(ctx) //nolint:errcheck // Always nil.

	// A player who has logged in also has a Login event, and the Ticket and Name of their client.Login.
	match := &record.Record{
		ID: record.NewID(), Final: true, Mode: 3, Map: "turbine", Limit: 10 * record.Minute, Length: 10 * record.Minute,
		Players: []record.Player{{Nick: "pix", Same: record.Nobody}},
		Events: []record.Event{
			{Kind: record.Join, Player: 0},
			{Kind: record.Play, Player: 0, By: record.Server},
			{At: 10 * record.Minute, Kind: record.End, By: record.Server, Value: int32(record.TimeUp)},
		},
	}
	switch err := master.Send(ctx, match); {
	case err == nil:
		fmt.Println("stored")
	case errors.Is(err, client.ErrRefused), errors.Is(err, client.ErrInvalid):
		fmt.Println("set it aside:", err)
	default:
		fmt.Println("send it again later:", err)
	}
	// Output:
	// for the players: thank you for turbine
	// stored
}

// startMaster stands in for a real master, for one link and one key.
func startMaster(key auth.PublicKey) (addr string) {
	return serveOnce(func(conn net.Conn) {
		challenge := auth.NewChallenge(key)
		var records wire.RecordParser
		for r := wire.NewReader(conn); ; {
			lines, err := r.ReadLines()
			if err != nil {
				return
			}
			for line := range strings.Lines(lines) {
				if verb, rest := wire.Cut(line); !verb.InRecord() {
					_, _ = conn.Write(reply(line, &challenge))
				} else if got, done := records.Line(verb, rest); done && got.Err == nil {
					thanks := wire.Message{Match: got.ID, Player: wire.Everyone, Text: "thank you for " + got.Record.Map}
					_, _ = conn.Write(wire.AppendSuccRecord(wire.AppendTell(nil, thanks), got.ID))
				}
			}
		}
	})
}

func reply(line string, challenge *auth.Challenge) []byte {
	verb, rest := wire.Cut(line)
	id, value, _ := wire.ParseReply(rest)
	switch {
	case verb == wire.ReqKey:
		return wire.AppendChalKey(nil, challenge.Text())
	case verb == wire.ConfKey && challenge.Verify(wire.FirstWord(rest)):
		return wire.AppendSuccKey(nil)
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
