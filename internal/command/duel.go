package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/pickup"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/retry"
)

// duelNewsEvery is how soon a visitor hears what has become of their wish.
const duelNewsEvery = time.Second

// duelNews is what each visitor who has a wish was last told of it.
type duelNews struct {
	sync.Mutex
	told map[*presence.Session]string
}

func (l *Lobby) duels() ops.Duels { return l.cfg.Ops.Duels(l.cfg.League) }

func (c *call) duel(ctx context.Context) error {
	var err error
	switch word := model.FoldName(c.arg(0)); word {
	case "":
	case "off", "stop", "cancel":
		err = c.lobby.duels().Withdraw(ctx, c.actor)
	default:
		err = c.askForDuel(ctx, word)
	}
	if err != nil {
		return err
	}
	return c.lobby.tellOfDuels(ctx, c.session)
}

func (c *call) askForDuel(ctx context.Context, word string) error {
	ladder, err := pickup.ParseLadder(word)
	if err != nil {
		return err
	}
	// The wish lasts only while its player is listed as a visitor.
	if err := c.room.Sync(ctx); err != nil {
		return err
	}
	c.advise("to see how your wish stands, type " + c.line("duel"))
	return c.lobby.duels().Ask(ctx, c.actor, ladder, true)
}

// FollowDuels tells visitors what becomes of their wishes, wherever they asked, until ctx ends. It then returns nil.
func (l *Lobby) FollowDuels(ctx context.Context) error {
	outage := retry.Outage{Logger: l.cfg.Logger, Began: "cannot tell visitors of their duels", Ended: "telling visitors of their duels again"}
	retry.Every(ctx, duelNewsEvery, outage, func(ctx context.Context) error { return l.tellOfDuels(ctx, nil) })
	return nil
}

// tellOfDuels tells each visitor the news of their wish. The asker, who may be nil, is answered even if there is none.
func (l *Lobby) tellOfDuels(ctx context.Context, asker *presence.Session) error {
	members := l.cfg.Room.Members()
	if len(members) == 0 && asker == nil {
		return nil
	}
	l.news.Lock()
	defer l.news.Unlock()
	board, err := l.cfg.League.Play(ctx)
	if err != nil {
		return err
	}
	if asker != nil && !slices.Contains(members, asker) {
		members = append(members, asker)
	}
	told := map[*presence.Session]string{}
	var sent []pickup.Wish
	for _, s := range members {
		e := board.Of(s.Actor().AccountID)
		if s != asker && e.State == pickup.Over && l.news.told[s] == "" {
			continue
		}
		lines := l.duelLines(e, board.Now)
		text := strings.Join(lines, "\n")
		if s == asker || text != l.news.told[s] && (e.State != pickup.Over || e.Reason != "") {
			each(s.Tell, lines...)
		}
		if e.State != pickup.Over {
			told[s] = text
		}
		if e.State == pickup.Paired && e.InLobby && !e.Told {
			sent = append(sent, e.Wish)
		}
	}
	if l.news.told = told; len(sent) == 0 {
		return nil
	}
	// The command's context ends when its visitor leaves, which is just what they have been told to do.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
	defer cancel()
	return l.duels().NoteTold(ctx, sent)
}

const noteTimeout = 5 * time.Second

func (l *Lobby) duelLines(e pickup.Entry, now time.Time) []string {
	lines := e.Status(now)
	switch e.State {
	case pickup.Over:
		return append(lines, "to ask for a duel, type /servcmd duel insta (or effic, or ffa)")
	case pickup.Waiting:
		if e.InLobby {
			return append(lines, "stay in the lobby; to withdraw, type /servcmd duel off")
		}
		return append(lines, "to withdraw, type /servcmd duel off")
	default:
		return append(lines, l.connectLine(e.Server))
	}
}

// connectLine returns the line that joins a server. A lobby that has not been told its public host has the game fill that in.
func (l *Lobby) connectLine(s model.Server) string {
	host := l.cfg.PublicHost
	if host == "" {
		host = "(connectedip)"
	}
	return fmt.Sprintf("/connect %s %d", s.Host(host), s.Addr.Port())
}
