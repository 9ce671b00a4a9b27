//nolint:thelper // the scenarios are whole subtests, whose own lines a failure should name
package e2e

import (
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/player"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/bot"
	"github.com/sauerworld/sauerworld/internal/testenv/game"
)

// These tests are of what the patched server keeps on disk: its key and its queue.

// fullDisk runs a program that can make files, and write nothing to them.
var fullDisk = []string{"sh", "-c", `trap "" XFSZ; ulimit -f 0; exec "$@"`, "sh"}

// readOnlyDisk runs a server for which alone its homes are mounted read-only.
func readOnlyDisk(t *testing.T) []string {
	t.Helper()
	unshare := testenv.Program(t, "unshare")
	if err := exec.CommandContext(t.Context(), unshare, "-rm", "true").Run(); err != nil {
		t.Skipf("this machine lets no process have mounts of its own: %v", err)
	}
	return []string{unshare, "-rm", "sh", "-c", `mkdir -p statsservers && mount --bind -o ro statsservers statsservers && exec "$@"`, "sh"}
}

// filesOf returns those in the server's homes that match a pattern.
func filesOf(server *game.Server, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(server.Config.Home, "statsservers", "*", "*", pattern)) // the patterns are well formed
	return paths
}

// waitForFile waits for one that contains a text, and returns its path.
func waitForFile(t *testing.T, server *game.Server, pattern, text string) (path string) {
	t.Helper()
	testenv.Eventually(t, pattern+" to have "+text, func() bool {
		return slices.ContainsFunc(filesOf(server, pattern), func(candidate string) bool {
			content, err := os.ReadFile(candidate)
			path = candidate
			return err == nil && strings.Contains(string(content), text)
		})
	})
	return path
}

// wantQueue waits until exactly these matches are on disk.
func wantQueue(t *testing.T, server *game.Server, ids ...string) {
	t.Helper()
	slices.Sort(ids)
	testenv.Eventually(t, "the queue to hold just ["+strings.Join(ids, " ")+"]", func() bool {
		return slices.EqualFunc(filesOf(server, "*.record"), ids, func(path, id string) bool { return filepath.Base(path) == id+".record" })
	})
}

func elsewhere(t *testing.T, cfg game.ServerConfig, ip string) game.ServerConfig {
	t.Helper()
	cfg.Addr = netip.AddrPortFrom(netip.MustParseAddr(ip), uint16(testenv.FreePort(t)))
	return cfg
}

func named(cfg game.ServerConfig, name string) game.ServerConfig {
	cfg.Script += "\nserverdesc " + game.Quote(name) + "\n"
	return cfg
}

func patchKeyFollowsItsServer(t *testing.T) {
	end := listenForStats(t)
	server, key := end.start(named(end.serverConfig(), "Duels"))
	path := waitForFile(t, server, "key", "\n")
	private, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("others can read the key: %v, %v", info, err)
	}
	if strings.Contains(server.Output(), strings.TrimSpace(string(private))) {
		t.Error("the key is in the log")
	}

	for _, step := range []struct {
		what   string
		change func(game.ServerConfig) game.ServerConfig
	}{
		{"a restart", func(cfg game.ServerConfig) game.ServerConfig { return cfg }},
		{"a new name", func(cfg game.ServerConfig) game.ServerConfig { return named(cfg, "More duels") }},
		{"a new address and port", func(cfg game.ServerConfig) game.ServerConfig { return elsewhere(t, cfg, "127.0.0.2") }},
		{"a new folder", func(cfg game.ServerConfig) game.ServerConfig { return copyOfFolder(t, cfg) }},
	} {
		server.Kill()
		var now string
		if server, now = end.start(step.change(server.Config)); now != key {
			t.Fatalf("%s changed the key", step.what)
		}
	}

	// A damaged key is the operator's to restore, and is not written over.
	server.Kill()
	path = waitForFile(t, server, "key", "\n")
	if err := os.WriteFile(path, private[:20], 0o600); err != nil {
		t.Fatal(err)
	}
	server, _ = end.start(server.Config)
	server.Expect("the key in .* is damaged")
	server.Kill()
	if err := os.WriteFile(path, private, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, now := end.start(server.Config); now != key {
		t.Error("the restored key is not used")
	}
}

func copyOfFolder(t *testing.T, cfg game.ServerConfig) game.ServerConfig {
	t.Helper()
	original := cfg.Home
	cfg.Home = t.TempDir()
	if err := os.CopyFS(cfg.Home, os.DirFS(original)); err != nil {
		t.Fatal(err)
	}
	return cfg
}

func patchKeepsKeysApart(t *testing.T) {
	end := listenForStats(t)
	first, firstKey := end.start(end.serverConfig())
	second, secondKey := end.start(elsewhere(t, first.Config, "127.0.0.1"))
	_, copiedKey := end.start(elsewhere(t, copyOfFolder(t, first.Config), "127.0.0.1"))
	if firstKey == secondKey || copiedKey == firstKey || copiedKey == secondKey {
		t.Fatal("two running servers have one key")
	}

	first.Kill()
	second.Kill()
	if _, key := end.start(named(elsewhere(t, first.Config, "127.0.0.1"), "Another")); key == firstKey || key == secondKey {
		t.Error("a new server took the key of one that was down")
	}
	if _, key := end.start(second.Config); key != secondKey {
		t.Error("the second server lost its key by starting first")
	}
	if _, key := end.start(first.Config); key != firstKey {
		t.Error("the first server lost its key by starting last")
	}
}

// playQuickly plays a match to its intermission.
func playQuickly(t *testing.T, server *game.Server, p *bot.Bot) {
	t.Helper()
	beginMatch(p, model.ModeInsta)
	hurry(t, server, p)
}

func hurry(t *testing.T, server *game.Server, master *bot.Bot) {
	t.Helper()
	ctx, must := acts(t)
	must(master.SetSpeed(ctx, 1000))
	finish(t, server, master)
}

func patchQueueOutlivesTheServer(t *testing.T) {
	server, end := startPatched(t)
	pix := end.enrol(server, "pix")
	playQuickly(t, server, pix)
	first := end.final()
	end.send("retryrecord", first.ID.String(), "not now")
	again := end.final()
	_, body, _ := strings.Cut(first.text, "\n")
	if again.ID != first.ID || !strings.HasSuffix(again.text, body) || again.Age < 4*time.Second {
		t.Fatalf("the record was sent as\n%s\nand 5 s later as\n%s", first.text, again.text)
	}

	// Two more wait behind it, and one is older than a week.
	playQuickly(t, server, pix)
	playQuickly(t, server, pix)
	testenv.Eventually(t, "three finished matches on disk", func() bool {
		return len(slices.DeleteFunc(filesOf(server, "*.record"), func(path string) bool {
			content, _ := os.ReadFile(path)
			return !strings.Contains(string(content), "end server time")
		})) == 3
	})
	server.Kill()
	home := filepath.Dir(waitForFile(t, server, "key", "\n"))
	for name, content := range map[string]string{"a": "ended 1000000000\n" + body, "b": "ended 1\ngame 3"} {
		if err := os.WriteFile(filepath.Join(home, strings.Repeat(name, 32)+".record"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	server, _ = end.start(server.Config)
	server.Expect("damaged records in .*: 1$")
	server.Expect("match a{32} was not stored: it has waited for a week")
	if resent := end.final(); resent.ID != first.ID || !strings.HasSuffix(resent.text, body) {
		t.Fatalf("after the restart came\n%s\nwant\n%s", resent.text, first.text)
	}
	end.send("succrecord", strings.Repeat("c", 32))
	end.send("failrecord", first.ID.String(), "it makes no sense")
	server.Expect("was not stored: it makes no sense")
	for range 2 {
		end.send("succrecord", end.final().ID.String())
	}
	waitForFile(t, server, first.ID.String()+".refused", body)
	wantQueue(t, server, strings.Repeat("b", 32))
}

func patchSendsWhatACrashLeft(t *testing.T) {
	ctx, must := acts(t)
	server, end := startPatched(t)
	pix, miu := end.enrol(server, "pix"), end.enrol(server, "miu")
	beginMatch(pix, model.ModeInsta)
	must(pix.Frag(ctx, miu.ClientNum(), player.Rifle))
	must(pix.SetSpeed(ctx, 1000))
	match := end.started().ID
	wantQueue(t, server, match.String())
	server.Kill()

	end.start(server.Config)
	if got := end.final(); got.ID != match || got.Players[0].Frags != 1 || !strings.HasSuffix(got.text, " end server stop\nendrecord\n") {
		t.Errorf("want match %v, stopped at 1 : 0, and got\n%s", match, got.text)
	}
}

func patchWorksWithoutWriting(t *testing.T, badDisk []string) {
	end := listenForStats(t)
	cfg := end.serverConfig()
	cfg.Wrapper = badDisk
	survivesALostLink := func(server *game.Server, key string) {
		pix := end.enrol(server, "pix")
		_ = end.conn.Close()
		playQuickly(t, server, pix)
		pix.Expect("this match will be sent when it can")
		pix.Leave()
		if end.accept(server) != key {
			t.Error("the key changed with the link")
		}
		if got := end.final(); got.Players[0].Ticket != "Tpix" {
			t.Errorf("the login is missing from\n%s", got.text)
		}
		server.Kill()
	}

	server, key := end.start(cfg)
	server.Expect("lasts only until it stops")
	survivesALostLink(server, key)

	// A key that was stored in better times is still used.
	cfg = server.Config
	cfg.Wrapper = nil
	server, stored := end.start(cfg)
	server.Kill()
	cfg.Wrapper = badDisk
	if server, key = end.start(cfg); key != stored {
		t.Error("the bad disk changed the key")
	}
	survivesALostLink(server, key)
	if !server.Saw("cannot write to .*: matches are kept in memory") {
		t.Error("the operator was not told")
	}
}
