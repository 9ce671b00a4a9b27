package player

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
)

func flagValue(on bool) int {
	if on {
		return 1
	}
	return 0
}

// Sync returns once the server has read all that the player has sent, and the
// player all that the server had sent by then.
func (p *Player) Sync(ctx context.Context) error {
	const pongTimeout = 250 * time.Millisecond // a server does not resend a pong that is lost
	token := int(rand.Int32())
	pong := "pong " + strconv.Itoa(token)
	return insist(ctx, pongTimeout, func(moment context.Context) error {
		return p.act(moment, message(cube.MsgPing).Int(token), "reach the server", func(*View) bool {
			return slices.Contains(p.console.lines, pong)
		})
	})
}

// insist repeats a try for as long as it runs out of its own time.
func insist(ctx context.Context, timeout time.Duration, try func(context.Context) error) error {
	for {
		moment, cancel := context.WithTimeout(ctx, timeout)
		err := try(moment)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return err
		}
	}
}

// Rename is the game's /name. It also holds for later connections.
func (p *Player) Rename(ctx context.Context, nick string) error {
	p.update(func() { p.cfg.Nick, p.view.Self().Nick = nick, nick })
	p.Send(message(cube.MsgSwitchName).Text(nick).Bytes())
	return p.Sync(ctx)
}

// JoinTeam is the game's /team.
func (p *Player) JoinTeam(ctx context.Context, team string) error {
	return p.act(ctx, message(cube.MsgSwitchTeam).Text(team), "join "+team, func(v *View) bool { return v.Self().Team == team })
}

// SetSpectator is the game's /spectator. Anyone may step out; to bench another
// client, or to field one on a locked server, takes master.
func (p *Player) SetSpectator(ctx context.Context, num int, watch bool) error {
	return p.act(ctx, message(cube.MsgSpectator).Int(num, flagValue(watch)), "change who spectates", func(v *View) bool {
		return v.line(num).Spectator == watch
	})
}

// SetMaster is the game's /setmaster, without a password: it claims master or
// gives it up, or, as master, hands it to another client.
func (p *Player) SetMaster(ctx context.Context, num int, master bool) error {
	return p.act(ctx, message(cube.MsgSetMaster).Int(num, flagValue(master)).Text(""), "change who is master", func(v *View) bool {
		return v.line(num).Master == master
	})
}

// SetMasterMode is the game's /mastermode.
func (p *Player) SetMasterMode(ctx context.Context, mode model.MasterMode) error {
	return p.act(ctx, message(cube.MsgMasterMode).Int(int(mode)), "make the server "+mode.String(), func(v *View) bool {
		return v.MasterMode == mode
	})
}

// SetTeam is the game's /setteam.
func (p *Player) SetTeam(ctx context.Context, num int, team string) error {
	return p.act(ctx, message(cube.MsgSetTeam).Int(num).Text(team), "move a player to "+team, func(v *View) bool {
		return v.line(num).Team == team
	})
}

// Kick is the game's /kick, which also bans the victim's address.
func (p *Player) Kick(ctx context.Context, num int) error {
	return p.act(ctx, message(cube.MsgKick).Int(num).Text(""), "kick", func(v *View) bool { return v.Clients[num] == nil })
}

// Pause is the game's /pausegame. A master may if the server sets restrictpausegame 0.
func (p *Player) Pause(ctx context.Context, paused bool) error {
	return p.act(ctx, message(cube.MsgPauseGame).Int(flagValue(paused)), "pause or resume", func(v *View) bool {
		return v.Paused == paused
	})
}

// SetSpeed is the game's /gamespeed. A master may if the server sets restrictgamespeed 0.
func (p *Player) SetSpeed(ctx context.Context, percent int) error {
	return p.act(ctx, message(cube.MsgGameSpeed).Int(percent), "change the speed", func(v *View) bool { return v.Speed == percent })
}

// AddBot is the game's /addbot. No scripted player steers a bot, so it never spawns.
func (p *Player) AddBot(ctx context.Context) error {
	const skill = 50
	bots := func(v *View) (n int) {
		for _, c := range v.Clients {
			n += flagValue(c.Bot())
		}
		return n
	}
	var before int
	p.Look(func(v *View) { before = bots(v) })
	return p.act(ctx, message(cube.MsgAddBot).Int(skill), "add a bot", func(v *View) bool { return bots(v) > before })
}

// Vote is the game's /map for a player who needs others to agree.
func (p *Player) Vote(mode model.Mode, name string) {
	p.Send(message(cube.MsgMapVote).Text(name).Int(int(mode)).Bytes())
}

// ChangeMap is [Player.Vote] for a player whose vote decides: a master on a
// server that is not open, or the last of a majority.
func (p *Player) ChangeMap(ctx context.Context, mode model.Mode, name string) error {
	var before int
	p.Look(func(v *View) { before = v.Maps })
	p.Vote(mode, name)
	return p.Until(ctx, "change the map", func(v *View) bool { return v.Maps > before && v.clock.end > 0 })
}
