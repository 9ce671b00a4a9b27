package game_test

import (
	"image/png"
	"os"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

func TestClientPassesGauthOnAStockServer(t *testing.T) {
	t.Parallel()
	client := game.StartClient(t, game.ClientConfig{Name: "pix"})
	master := game.StartMaster(t, map[string]string{"pix": client.AddKey("pix", "a secret", "")})
	server := game.StartServer(t, game.ServerConfig{MasterPort: int(master.Addr.Port())})
	server.Expect("registration succeeded")

	client.Connect(server.Addr)
	client.Do("auth")
	client.Expect("claimed auth as 'pix'")
	client.Disconnect()
	server.Expect("disconnected client")
}

func TestTextSurvivesTheTripThroughTheClient(t *testing.T) {
	t.Parallel()
	client := game.StartClient(t, game.ClientConfig{})
	client.Do("echo [unbalanced")
	const text = `a "b" ^ [c; (d) $e // Ж`
	if got := client.Eval("result " + game.Quote(text)); got != text {
		t.Errorf("got %q, want %q", got, text)
	}
}

func TestScreenshotShowsTheMenu(t *testing.T) {
	t.Parallel()
	client := game.StartClient(t, game.ClientConfig{Draw: true})
	client.Do("showgui main")
	file, err := os.Open(client.Screenshot())
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	shot, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	for x := range shot.Bounds().Dx() {
		if shot.At(x, shot.Bounds().Dy()/2) != shot.At(0, 0) {
			return
		}
	}
	t.Error("the screenshot is blank")
}
