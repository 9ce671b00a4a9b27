package lobby

import (
	"slices"
	"testing"

	"github.com/sauerworld/sauerworld/internal/cube"
)

func TestWhatASpectatorsGameSendsDoesNotHideTheChatAfterIt(t *testing.T) {
	for name, before := range map[string]*cube.Writer{
		"the map's checksum": message(cube.MsgMapCRC).Text("").Int(0),
		"a ping's outcome":   message(cube.MsgClientPing).Int(300),
		"/fog 500":           message(cube.MsgEditVar).Int(0).Text("fog").Int(500),
		"/spinsky 0.5":       message(cube.MsgEditVar).Int(1).Text("spinsky").Raw([]byte{0, 0, 0, 0x3f}),
		"/maptitle x":        message(cube.MsgEditVar).Int(2).Text("maptitle").Text("x"),
		"/setmaster 1":       message(cube.MsgSetMaster).Int(0, 1).Text(""),
		"/spectator 0":       message(cube.MsgSpectator).Int(0, 0),
	} {
		got, err := parse(before.Message(cube.MsgText).Text("hi").Bytes())
		if want := []request{{kind: cube.MsgText, text: "hi"}}; err != nil || !slices.Equal(got, want) {
			t.Errorf("after %s: %v, %v", name, got, err)
		}
	}
}

func TestBothKindsOfKickAreRead(t *testing.T) {
	got, err := parse(message(cube.MsgKick).Int(1).Text("why").Message(cube.MsgAuthKick).Text("domain").Text("pix").Int(2).Text("").Bytes())
	if want := []request{{kind: cube.MsgKick, number: 1, text: "why"}, {kind: cube.MsgKick, number: 2}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAPlayersMessageEndsThePacketQuietly(t *testing.T) {
	got, err := parse(message(cube.MsgPing).Int(1).Message(cube.MsgShoot).Int(int(cube.MsgText), 'x', 0).Bytes())
	if want := []request{{kind: cube.MsgPing, number: 1}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(message(cube.MsgConnect).Text("pix").Int(0).Text("").Text(domain).Text("pix").Bytes())
	f.Add(message(cube.MsgAuthAns).Text(domain).Int(-1).Text("abc").Message(cube.MsgPing).Int(99999).Bytes())
	f.Add(message(cube.MsgEditVar).Int(1).Text("x").Bytes())
	f.Add(message(cube.MsgSetMaster).Int(1, 1).Text("x").Message(cube.MsgServCmd).Text("help").Bytes())
	f.Fuzz(func(t *testing.T, packet []byte) {
		requests, err := parse(packet)
		if err != nil && requests != nil {
			t.Fatal("a malformed packet was acted on in part")
		}
		// What was understood must mean the same when it is sent afresh.
		var again cube.Writer
		for _, req := range requests {
			switch again.Message(req.kind); req.kind {
			case cube.MsgConnect:
				again.Text(req.text).Int(0).Text("").Text(req.key.domain).Text(req.key.name)
			case cube.MsgPing:
				again.Int(req.number)
			case cube.MsgAuthTry:
				again.Text(req.key.domain).Text(req.key.name)
			case cube.MsgAuthAns:
				again.Text(req.key.domain).Int(req.number).Text(req.text)
			default:
				again.Text(req.text)
			}
		}
		if second, err := parse(again.Bytes()); err != nil || !slices.Equal(second, requests) {
			t.Fatalf("%v came back as %v, %v", requests, second, err)
		}
	})
}
