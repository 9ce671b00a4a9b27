package game

import (
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

const (
	clientProgram = "/usr/lib/cube2/cube2_client"
	gameData      = "/usr/share/games/cube2"

	// replyMark starts the lines with which the client answers the harness.
	replyMark = "@harness"
)

// clientScript makes the client run step1.cfg, step2.cfg and so on as they
// appear. CubeScript cannot block or read a pipe, but it can poll for a file.
const clientScript = `
updatemaster 0; searchlan 0; autoupdateservers 0
maxfps 20; menufps 20; screenshotdir ""
shadowmap 0; glare 0; waterreflect 0; waterrefract 0; grass 0; blood 0; ragdoll 0; hudgun 0
harnessstep = 1
harnesspoll = [
	sleep 1 harnesspoll
	if (exec (concatword step $harnessstep .cfg) 0) [harnessstep = (+ $harnessstep 1)]
]
harnesspoll
`

// ClientConfig describes a client. The zero value is a nameless player.
type ClientConfig struct {
	// Name is the nickname in the game.
	Name string
	// MasterPort is where on 127.0.0.1 updatefrommaster asks; 0 means nowhere.
	MasterPort int
	// Packages is a further folder of game data, such as the one from [Arena].
	Packages string
	// Draw turns rendering on. Screenshots need it, and it takes most of a
	// core; without it a client takes a few per cent.
	Draw bool
}

// Client is the unmodified game, driven one step at a time. It takes no steps
// while its server has paused the game.
type Client struct {
	*Console
	home    string
	display string
	draws   bool
	steps   int
}

// StartClient starts the game on a display of its own. It returns early, so
// that several clients load at once; the first step waits for the main menu.
func StartClient(tb testing.TB, cfg ClientConfig) *Client {
	tb.Helper()
	path := testenv.Program(tb, clientProgram)
	if _, err := os.Stat(gameData); err != nil {
		testenv.Missing(tb, "the game's data is missing: install the package cube2-data")
	}
	width, height := "320", "200"
	if cfg.Draw {
		width, height = "800", "600"
	}
	c := &Client{home: tb.TempDir(), display: startDisplay(tb, width+"x"+height), draws: cfg.Draw}
	writeFile(tb, filepath.Join(c.home, "harness.cfg"),
		masterScript(cfg.MasterPort)+"name "+Quote(cfg.Name)+clientScript)

	cmd := exec.CommandContext(tb.Context(), path,
		"-q"+c.home, "-k"+gameData, "-m127.0.0.1", "-t0", "-w"+width, "-h"+height, "-xexec harness.cfg")
	if cfg.Packages != "" {
		cmd.Args = append(cmd.Args, "-k"+cfg.Packages)
	}
	cmd.Dir = c.home
	cmd.Env = append(os.Environ(), "DISPLAY="+c.display, "SDL_VIDEODRIVER=x11", "SDL_AUDIODRIVER=dummy",
		"LIBGL_ALWAYS_SOFTWARE=1", "LP_NUM_THREADS=1", "GALLIUM_NOOP="+strconv.FormatBool(!cfg.Draw))
	c.Console = start(tb, "client "+cfg.Name, cmd)
	return c
}

func startDisplay(tb testing.TB, size string) string {
	tb.Helper()
	// Ended by an interrupt rather than killed, so that it removes its socket.
	cmd := exec.CommandContext(tb.Context(), testenv.Program(tb, "Xvfb"),
		"-displayfd", "1", "-screen", "0", size+"x24", "-nolisten", "tcp", "-noreset")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	xvfb := start(tb, "Xvfb", cmd)
	tb.Cleanup(func() { _ = xvfb.Wait() })
	return ":" + xvfb.Expect(`^\d+$`)[0]
}

// masterScript points a game program at a master on loopback, or at none.
func masterScript(port int) string {
	if port == 0 {
		return `mastername ""; updatemaster 0` + "\n"
	}
	return fmt.Sprintf("mastername 127.0.0.1; masterport %d\n", port)
}

// Do runs CubeScript as if typed after a slash, and returns once it has run.
func (c *Client) Do(script string) {
	c.tb.Helper()
	c.Eval(script)
}

// Eval runs CubeScript and returns the first line of its result, as in
// Eval("getfrags") or Eval("result $maxfps"). The console cuts it near 500 bytes.
func (c *Client) Eval(script string) string {
	c.tb.Helper()
	c.steps++
	from, mark := len(c.output()), fmt.Sprintf("%s%d:", replyMark, c.steps)
	// Passed as a string, a script with stray brackets cannot swallow the reply.
	writeFile(c.tb, filepath.Join(c.home, fmt.Sprintf("step%d.cfg", c.steps)),
		fmt.Sprintf("echo %s (do %s)", mark, Quote(script)))
	match, _ := c.await(regexp.MustCompile("^"+mark+" ?(.*)"), from)
	return match[1]
}

// Int is [Client.Eval] for a script whose result is a whole number.
func (c *Client) Int(script string) int {
	c.tb.Helper()
	n, err := strconv.Atoi(c.Eval(script))
	if err != nil {
		c.tb.Fatalf("%s: %s: %v", c.label, script, err)
	}
	return n
}

// Until waits for a CubeScript condition, as in Until(">= (getfrags) 2").
func (c *Client) Until(condition string) {
	c.tb.Helper()
	c.poll("reach "+condition, func() bool { return c.Int("? ("+condition+") 1 0") == 1 })
}

// Connect joins a server and waits for its welcome.
func (c *Client) Connect(server netip.AddrPort) {
	c.tb.Helper()
	c.Do(fmt.Sprintf("connect %s %d", server.Addr(), server.Port()))
	c.Until("&& (isconnected 0 0) (strlen (listclients 1))")
}

// Disconnect leaves the server in good order.
func (c *Client) Disconnect() {
	c.tb.Helper()
	c.Do("disconnect")
	c.Until("! (isconnected 1 0)")
}

// AddKey derives a key from the secret, gives it to the client under the name
// and domain, and returns the public half. The empty domain is gauth's.
func (c *Client) AddKey(name, secret, domain string) (publicKey string) {
	c.tb.Helper()
	c.Do(fmt.Sprintf("authkey %s (genauthkey %s) %s", Quote(name), Quote(secret), Quote(domain)))
	return c.Expect(`^public key: (\S+)`)[1]
}

// Hold presses a key that is bound to the action, such as "attack" or
// "forward", until release is called. The game takes these from real keys only.
func (c *Client) Hold(action string) (release func()) {
	c.tb.Helper()
	c.Do("cleargui; bind K " + Quote(action))
	c.key("keydown")
	return func() {
		c.tb.Helper()
		c.key("keyup")
	}
}

func (c *Client) key(event string) {
	c.tb.Helper()
	cmd := exec.CommandContext(c.tb.Context(), testenv.Program(c.tb, "xdotool"), event, "k")
	cmd.Env = append(os.Environ(), "DISPLAY="+c.display)
	if out, err := cmd.CombinedOutput(); err != nil {
		c.tb.Fatalf("xdotool %s: %v: %s", event, err, out)
	}
}

// Screenshot returns the path of a PNG of the screen, kept until the test ends.
func (c *Client) Screenshot() string {
	c.tb.Helper()
	if !c.draws {
		c.tb.Fatal("a screenshot needs ClientConfig.Draw")
	}
	name := fmt.Sprintf("shot%d.png", c.steps)
	c.Do("screenshot " + name)
	return filepath.Join(c.home, name)
}
