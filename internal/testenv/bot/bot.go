// Package bot is a scripted game client for tests of the lobby that need
// many visitors, or ones that the real game cannot play. It keeps a console
// like the game's, and offers and answers for keys as the game does.
package bot

import (
	"fmt"
	"maps"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// Key is a key as the game's authkey command stores it.
type Key struct {
	Name    string
	Private auth.PrivateKey
}

// Config describes a visitor.
type Config struct {
	Nick string
	// Keys are by domain.
	Keys map[string]Key
	// From is the loopback address to connect from. The default is 127.0.0.1.
	From netip.Addr
	// NoAutoAuth is the game's "autoauth 0".
	NoAutoAuth bool
	// Mute makes a visitor that connects and never gives its name.
	Mute bool
}

// Bot is one client. Its methods belong on the goroutine of its test.
type Bot struct {
	tb    testing.TB
	cfg   Config
	lobby netip.AddrPort
	host  *enet.Host

	mu      sync.Mutex // guards what follows, and cfg.Keys
	peer    *enet.Peer
	cn      int
	nicks   map[int]string
	lines   []string
	unread  int
	printed chan struct{} // holds a token when lines has grown
}

// Dial starts to connect a visitor, which leaves when the test ends.
//
// Besides the lobby's own lines, its console shows "join: NICK", "leave: NICK",
// "NICK: CHAT", "OLD is now known as NEW", "welcomed", "admins: [CN…]" and
// "disconnected: REASON".
func Dial(tb testing.TB, lobby netip.AddrPort, cfg Config) *Bot {
	tb.Helper()
	if !cfg.From.IsValid() {
		cfg.From = netip.MustParseAddr("127.0.0.1")
	}
	conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(cfg.From, 0)))
	if err != nil {
		testenv.Missing(tb, "cannot use the loopback address %v: %v", cfg.From, err)
	}
	keys := make(map[string]Key)
	maps.Copy(keys, cfg.Keys)
	cfg.Keys = keys
	b := &Bot{
		tb: tb, cfg: cfg, lobby: lobby, host: enet.NewHost(conn, enet.Config{}),
		nicks: make(map[int]string), printed: make(chan struct{}, 1),
	}
	b.peer = b.host.Connect(lobby)

	var reader sync.WaitGroup
	reader.Go(func() {
		for event := range b.host.Events() {
			b.handle(event)
		}
	})
	tb.Cleanup(func() {
		_ = b.host.Close()
		reader.Wait()
	})
	return b
}

// Join is [Dial], and waits until the visitor is in.
func Join(tb testing.TB, lobby netip.AddrPort, cfg Config) *Bot {
	tb.Helper()
	b := Dial(tb, lobby, cfg)
	b.Expect("^welcomed$")
	return b
}

// Reconnect is the game's /reconnect: a new connection from the same port,
// begun before the old one ends.
func (b *Bot) Reconnect() {
	b.tb.Helper()
	b.mu.Lock()
	old := b.peer
	b.peer, b.unread = b.host.Connect(b.lobby), len(b.lines)
	b.mu.Unlock()
	b.Expect("^welcomed$")
	old.Disconnect(0)
}

// Leave disconnects.
func (b *Bot) Leave() {
	b.tb.Helper()
	b.link().Disconnect(0)
	b.Expect("^disconnected: ")
}

func (b *Bot) link() *enet.Peer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.peer
}

// ClientNum returns the number that the lobby gave the visitor.
func (b *Bot) ClientNum() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.cn
}

// Send sends any bytes as a packet of messages.
func (b *Bot) Send(packet []byte) { b.link().Send(cube.MessageChannel, packet) }

// SendUnreliable is Send for a packet that may be lost.
func (b *Bot) SendUnreliable(packet []byte) { b.link().SendUnreliable(cube.MessageChannel, packet) }

// Say chats.
func (b *Bot) Say(text string) { b.Send(message(cube.MsgText).Text(text).Bytes()) }

// Command is the game's /servcmd.
func (b *Bot) Command(words ...string) {
	b.Send(message(cube.MsgServCmd).Text(strings.Join(words, " ")).Bytes())
}

// SetKey is the game's /authkey.
func (b *Bot) SetKey(domain string, key Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cfg.Keys[domain] = key
}

// Offer is the game's /dauth.
func (b *Bot) Offer(domain string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.offer(domain)
}

func (b *Bot) offer(domain string) {
	if key, ok := b.cfg.Keys[domain]; ok {
		b.reply(message(cube.MsgAuthTry).Text(domain).Text(key.Name))
	}
}

// Lines returns the console so far, without colours.
func (b *Bot) Lines() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.lines)
}

// Expect waits for a line that matches the regular expression, past the one
// that it matched last, and returns the submatches.
func (b *Bot) Expect(pattern string) []string {
	b.tb.Helper()
	re, expired := regexp.MustCompile(pattern), time.After(testenv.Patience)
	for {
		if match := b.find(re); match != nil {
			return match
		}
		select {
		case <-b.printed:
		case <-expired:
			b.tb.Fatalf("%s never saw %s in:\n%s", b.cfg.Nick, pattern, strings.Join(b.Lines(), "\n"))
		}
	}
}

func (b *Bot) find(re *regexp.Regexp) (match []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for ; match == nil && b.unread < len(b.lines); b.unread++ {
		match = re.FindStringSubmatch(b.lines[b.unread])
	}
	return match
}

func (b *Bot) printf(format string, args ...any) {
	b.lines = append(b.lines, fmt.Sprintf(format, args...))
	select {
	case b.printed <- struct{}{}:
	default:
	}
}

func message(kind cube.Message) *cube.Writer { return new(cube.Writer).Message(kind) }

func (b *Bot) reply(w *cube.Writer) { b.peer.Send(cube.MessageChannel, w.Bytes()) }

func (b *Bot) handle(event enet.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case event.Peer != b.peer:
	case event.Kind == enet.Disconnected:
		b.printf("disconnected: %v", cube.Reason(event.Code))
	default:
		b.read(cube.NewReader(event.Data), -1)
	}
}

// read acts on messages from the lobby, or from the visitor numbered speaker.
func (b *Bot) read(r *cube.Reader, speaker int) {
	for r.Len() > 0 {
		switch kind := cube.Message(r.Int()); kind {
		case cube.MsgServInfo:
			b.cn, _, _, _, _ = r.Int(), r.Int(), r.Int(), r.Int(), r.Text()
			b.hello(r.Text())
		case cube.MsgWelcome:
			b.printf("welcomed")
		case cube.MsgMapChange:
			_, _, _ = r.Text(), r.Int(), r.Int()
		case cube.MsgSpectator:
			_, _ = r.Int(), r.Int()
		case cube.MsgPong:
			b.printf("pong %d", r.Int())
		case cube.MsgCurrentMaster:
			b.readAdmins(r)
		case cube.MsgInitClient:
			cn, nick, _, _ := r.Int(), r.Text(), r.Text(), r.Int()
			b.nicks[cn] = nick
			b.printf("join: %s", nick)
		case cube.MsgClientDisconnect:
			b.printf("leave: %s", b.nicks[r.Int()])
		case cube.MsgServMsg:
			b.printf("%s", cube.StripColours(r.Text()))
		case cube.MsgClient:
			cn := r.Int()
			b.read(cube.NewReader(r.Bytes(r.Uint())), cn)
		case cube.MsgText:
			b.printf("%s: %s", b.nicks[speaker], r.Text())
		case cube.MsgSwitchName:
			old := b.nicks[speaker]
			b.nicks[speaker] = r.Text()
			b.printf("%s is now known as %s", old, b.nicks[speaker])
		case cube.MsgReqAuth:
			if domain := r.Text(); !b.cfg.NoAutoAuth {
				b.offer(domain)
			}
		case cube.MsgAuthChal:
			b.answer(r.Text(), r.Int(), r.Text())
		default:
			b.tb.Errorf("the lobby sent message %d", kind)
			return
		}
	}
	if err := r.Err(); err != nil {
		b.tb.Error(err)
	}
}

func (b *Bot) readAdmins(r *cube.Reader) {
	r.Int()
	var admins []int
	for cn := r.Int(); cn >= 0 && r.Err() == nil; cn = r.Int() {
		r.Int()
		admins = append(admins, cn)
	}
	b.printf("admins: %v", admins)
}

func (b *Bot) hello(domain string) {
	if b.cfg.Mute {
		b.printf("connected")
		return
	}
	key, ok := b.cfg.Keys[domain]
	if !ok || b.cfg.NoAutoAuth {
		domain, key = "", Key{}
	}
	b.reply(message(cube.MsgConnect).Text(b.cfg.Nick).Int(0).Text("").Text(domain).Text(key.Name))
}

func (b *Bot) answer(domain string, id int, challenge string) {
	key, ok := b.cfg.Keys[domain]
	if !ok {
		b.tb.Errorf("the lobby sent a challenge for a key that was not offered")
		return
	}
	answer, err := key.Private.Answer(challenge)
	if err != nil {
		b.tb.Error(err)
	}
	b.reply(message(cube.MsgAuthAns).Text(domain).Int(id).Text(answer))
}
