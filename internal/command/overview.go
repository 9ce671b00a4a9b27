package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/pickup"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates/link"
)

// The game's console shows five lines, so each answer here has no more. None starts with users' text, which could pass for a command.
const (
	// listWidth is about the most characters of a list of names.
	listWidth    = 200
	serversShown = 4
	// serverNameWidth is what the game's own server browser keeps of a description.
	serverNameWidth = 25
)

// shortList joins as many of the items as fit on a line, and counts the rest.
func shortList(items []string, none string) string {
	width := 0
	for i, item := range items {
		if width += len(item) + len(", "); width > listWidth && i > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(items[:i], ", "), len(items)-i)
		}
	}
	return cmp.Or(strings.Join(items, ", "), none)
}

// withGuests words the accounts and the number of others in a place. Nicknames are left out, since they prove nothing.
func withGuests(names []string, guests int) string {
	slices.Sort(names)
	if names = slices.Compact(names); guests <= 0 {
		return shortList(names, "nobody")
	} else if len(names) == 0 {
		return model.Plural(guests, "guest")
	}
	return shortList(names, "") + ", with " + model.Plural(guests, "guest")
}

func (c *call) who(ctx context.Context) error {
	busy, err := c.lobby.cfg.League.Servers(ctx, view.ServerQuery{Group: view.BusyServers, Paging: model.Paging{Limit: model.MaxLimit}})
	if err != nil {
		return err
	}
	board, err := c.lobby.cfg.League.Play(ctx)
	if err != nil {
		return err
	}
	var here, playing, waiting []string
	visitors, clients := c.room.Visitors(), 0
	for _, v := range visitors {
		if v.Name != "" {
			here = append(here, v.Name)
		}
	}
	for _, s := range busy.Items {
		clients += s.Server.Live.Clients
		for _, p := range s.Server.Live.Players {
			if p.Login.Name != "" {
				playing = append(playing, p.Login.Name)
			}
		}
	}
	for _, e := range board.Waiting() {
		waiting = append(waiting, fmt.Sprintf("%s (%s, %d)", e.Name, e.Ladder, e.Rating))
	}
	onServers := "on servers: " + model.Plural(clients, "player")
	if len(playing) > 0 {
		onServers += ", among them " + shortList(playing, "")
	}
	c.sayAll(
		"in the lobby: "+withGuests(here, len(visitors)-len(here)), onServers,
		"waiting for a duel: "+shortList(waiting, "nobody"), "to ask for one, type /servcmd duel insta (or effic, or ffa)",
	)
	return nil
}

func (c *call) top(ctx context.Context) error {
	ladders, places := model.Ladders(), 3
	if len(c.args) > 0 {
		ladder, err := pickup.ParseLadder(c.args[0])
		if err != nil {
			if ladder, err = model.ParseLadder(model.FoldName(c.args[0])); err != nil {
				return err
			}
		}
		ladders, places = []model.Ladder{ladder}, 10
	}
	for _, ladder := range ladders {
		board, err := c.lobby.cfg.League.Ladder(ctx, view.LadderQuery{Ladder: ladder, Paging: model.Paging{Limit: places}})
		if err != nil {
			return err
		}
		if len(board.Items) == 0 {
			c.sayf("%s: nobody has a rank yet", ladder.Title())
		}
		const perLine = 5
		for rows := range slices.Chunk(board.Items, perLine) {
			words := make([]string, len(rows))
			for i, row := range rows {
				words[i] = fmt.Sprintf("#%d %s %d", row.Rank, cmp.Or(row.Account.Name, row.Clan.Tag), row.Rating)
			}
			c.sayf("%s: %s", ladder.Title(), strings.Join(words, ", "))
		}
	}
	return nil
}

func (c *call) servers(ctx context.Context) error {
	list, err := c.lobby.cfg.League.Servers(ctx, view.ServerQuery{Group: view.ListedServers, Paging: model.Paging{Limit: serversShown}})
	if err != nil {
		return err
	}
	for _, s := range list.Items {
		kind, game := "unranked", "empty"
		if s.Server.Counts() {
			kind = "ranked"
		}
		if b := s.Server.Live; b != nil && b.Clients > 0 {
			game = fmt.Sprintf("%d/%d, %s", b.Clients, b.MaxClients, b.Mode)
		}
		// The line to type comes before the name, so that a name cannot pass for it.
		c.sayf("%s  (%s, %s)  %.*q", c.lobby.connectLine(s.Server), game, kind, serverNameWidth, s.Server.Name)
	}
	if listed := list.Counts[view.ListedServers]; listed == 0 {
		c.say("no game server is listed just now")
	} else if listed > serversShown {
		c.sayf("and %d more at %s", listed-serversShown, c.lobby.portalPage(link.Servers))
	}
	return nil
}
