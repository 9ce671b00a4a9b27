package lobby

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// keyKind is what a key's domain says that it is for. A visitor can have one
// key of each kind under test at a time.
type keyKind int

const (
	everydayKey keyKind = iota // under our domain
	gauthKey                   // under the empty domain
	adminKey                   // under any other
	keyKinds
)

// greet welcomes a visitor, whose game may have offered its everyday key. It
// must all fit the console, which can be as small as 5 rows of 78 characters.
func (v *visitor) greet(key offer, now time.Time) {
	v.tellIn(cube.Yellow, "welcome! Chat and commands here go into a public log. F11 shows old lines")
	if key.domain == v.lobby.cfg.Domain {
		v.offered(key, now)
		return
	}
	v.tellAll(v.lobby.cfg.Commands.Greeting(v.session.Nick()))
}

func (v *visitor) tellAll(lines []string) {
	for _, line := range lines {
		v.Tell(line)
	}
}

// offered starts the test of a key. It replaces any test of the same kind that
// is under way, as on the game's own server.
func (v *visitor) offered(key offer, now time.Time) {
	key.name = cube.FilterName(key.name, maxKeyName)
	kind, test := adminKey, v.testAdminKey
	switch key.domain {
	case v.lobby.cfg.Domain:
		if waiting := v.swapProof(nil); waiting != nil {
			waiting <- key.name
			return
		}
		kind, test = everydayKey, v.testEverydayKey
	case "":
		kind, test = gauthKey, v.testGauthKey
	}
	if !v.trusted && !v.offers.AllowN(now, 1) || kind == gauthKey && !v.lobby.gauthTries.Allow(v.Addr(), now) {
		v.tellIn(cube.Red, "that is too many keys at once: wait half a minute, then try again")
		return
	}

	if cancel := v.cancelTest[kind]; cancel != nil {
		cancel()
	}
	ctx, cancel := context.WithCancel(v.ctx)
	v.cancelTest[kind] = cancel
	v.spawn(func() {
		defer cancel()
		test(ctx, key)
	})
}

func (v *visitor) pass(format string, args ...any) {
	v.lobby.count.keysPassed.Add(1)
	v.tellIn(cube.Green, fmt.Sprintf(format, args...))
}

func (v *visitor) fail(format string, args ...any) {
	v.lobby.count.keysFailed.Add(1)
	v.tellIn(cube.Red, fmt.Sprintf(format, args...))
}

// reachedVerdict reports whether err is a yes or a no about a key.
func reachedVerdict(err error) bool {
	return err == nil || errors.Is(err, errUnknownKey) || errors.Is(err, errWrongAnswer) || errors.Is(err, errNoAnswer)
}

func (v *visitor) testEverydayKey(ctx context.Context, key offer) {
	err := v.challengeAtOurMaster(ctx, key)
	if ctx.Err() != nil {
		return
	}
	if !reachedVerdict(err) {
		v.tellIn(cube.Orange, "our master does not answer, so your key was not tested; in a minute, type /sauth")
		return
	}
	if err == nil {
		if entry, ok := v.session.KeyPassed(key.name); ok {
			v.pass("hello %s, your key works", entry.Name)
			v.Tell("to see what you can do here, type /servcmd help")
			v.lobby.cfg.Commands.TellOfSignIns(ctx, v.session)
			v.lobby.cfg.Commands.TellOfEvents(ctx, v.session)
			return
		}
	} else {
		v.session.KeyFailed(key.name)
	}
	v.explainFailedKey(key.name, err)
}

// challengeAtOurMaster allows for the master being on another node, where either
// side can hear of a new account a moment before the other.
func (v *visitor) challengeAtOurMaster(ctx context.Context, key offer) error {
	err := v.challengeAt(ctx, v.lobby.master, key)
	entry, _ := v.lobby.cfg.Directory.Lookup(key.name)
	switch _, known := entry.Key(); {
	case err == nil && !known:
		return v.lobby.cfg.Directory.Refresh(ctx)
	case errors.Is(err, errUnknownKey) && known:
		if err := retry.Sleep(ctx, nodesAgreeWithin); err != nil {
			return err
		}
		return v.challengeAt(ctx, v.lobby.master, key)
	}
	return err
}

func (v *visitor) explainFailedKey(name string, err error) {
	entry, exists := v.lobby.cfg.Directory.Lookup(name)
	switch {
	case !exists:
		shown := secret.Redact(name)
		v.fail("your key is for %s, which is not an account yet; to register it, type:", shown)
		v.Tell(cubescript.Lines{Domain: v.lobby.cfg.Domain}.Register(shown, ""))
	case entry.Banned:
		v.fail("the account %s is banned: the portal's log says why and for how long, and an admin can lift that", entry.Name)
		v.Tell(v.lobby.cfg.Commands.WhomToAsk())
	case errors.Is(err, errNoAnswer):
		v.fail("your game did not answer for the key of %s; to try again, type /sauth", entry.Name)
	default:
		v.fail("your key is not the one that is registered for %s", entry.Name)
		v.Tell("if that is your account and its key is lost, type /servcmd help newkey")
		v.Tell("to register another name, type /servcmd whoami")
	}
}

func (v *visitor) testGauthKey(ctx context.Context, key offer) {
	err := v.challengeAt(ctx, v.lobby.gauth, key)
	switch shown := secret.Redact(key.name); {
	case ctx.Err() != nil:
	case !reachedVerdict(err):
		v.tellIn(cube.Orange, "the official master does not answer, so your gauth key was not tested; later, type /auth")
	case err != nil:
		v.session.GauthFailed(key.name)
		v.fail("the official master did not accept your gauth key for %s; to try again, type /auth", shown)
	default:
		v.session.GauthPassed(key.name)
		_, taken := v.lobby.cfg.Directory.Lookup(key.name)
		if _, unfit := account.ParseName(key.name); taken || unfit != nil || v.session.Actor().Role != ops.Guest {
			v.pass("gauth knows you as %s", shown)
			return
		}
		v.pass("gauth knows you as %s; to register that name, type these two lines:", shown)
		v.tellAll(v.lobby.cfg.Commands.Steps(key.name))
	}
}

// testAdminKey never shows the domain, and puts it on the wire only to the
// visitor who named it first.
func (v *visitor) testAdminKey(ctx context.Context, key offer) {
	admin, known := v.lobby.cfg.Directory.Admin(key.domain)
	err := errUnknownKey
	if known {
		err = v.challengeFor(ctx, key.domain, admin.Key)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		v.session.AdminFailed()
		v.fail("that is not an admin's key; to test your everyday key, type /sauth")
		if _, registered := v.lobby.cfg.Directory.Lookup(key.name); registered && !known && v.session.Actor().Role == ops.Guest {
			v.Tell("if it is from another master, " + v.lobby.cfg.Commands.HowToFileKey())
		}
	default:
		v.session.AdminPassed(admin)
		v.pass("you are recognised as the %s %s; for your commands, type /servcmd help", admin.Office, admin.Name)
		v.lobby.cfg.Commands.TellOfSignIns(ctx, v.session)
	}
}
