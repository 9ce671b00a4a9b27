package command

import (
	"context"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

func (c *call) report(ctx context.Context) error {
	id, err := c.ops.Complain(ctx, c.actor, c.args[0], c.rest(1))
	if err == nil {
		c.sayf("the staff have your report, number %d; nobody else can read it or see who sent it", id)
	}
	return err
}

func (c *call) kick(ctx context.Context) error {
	v, err := c.visitor(ctx)
	if err != nil {
		return err
	}
	if err := c.ops.Kick(ctx, c.actor, v, c.rest(1)); err != nil {
		return err
	}
	c.carryOut(ctx)
	c.sayf("%s is kicked for %s", v.Title(), model.Length(ops.KickLength))
	return nil
}

func (c *call) mute(ctx context.Context) error {
	v, err := c.visitor(ctx)
	if err != nil {
		return err
	}
	length, reason := ops.DefaultMute, c.rest(2)
	switch word := c.arg(1); {
	case word == "":
	case model.FoldName(word) == "off":
		length = 0
	case c.place == inConsole || '0' <= word[0] && word[0] <= '9':
		if length, err = model.ParseLength(word); err != nil {
			return err
		}
	default:
		reason = c.rest(1)
	}
	if err := c.ops.Mute(ctx, c.actor, v, length, reason); err != nil {
		return err
	}
	c.carryOut(ctx)
	if length == 0 {
		c.sayf("%s is no longer muted", v.Title())
	} else {
		c.sayf("%s is muted for %s; %s ends that", v.Title(), model.Length(length), c.line("mute", strconv.Itoa(v.ClientNum), "off"))
	}
	return nil
}

// carryOut spares the lobby's own staff the wait for its next look at the orders, which would also make up for a failure.
func (c *call) carryOut(ctx context.Context) {
	if c.place == inLobby {
		_ = c.room.Sync(ctx)
	}
}

// visitor finds whom the first argument names. A number comes before a name, or a troll could
// dodge a kick by taking their own client number as a second connection's nickname.
func (c *call) visitor(ctx context.Context) (v model.Visitor, err error) {
	present := c.room.Visitors()
	if c.place != inLobby {
		if present, err = c.ops.Visitors(ctx, c.actor); err != nil {
			return v, err
		}
	}
	sought := model.FoldName(c.args[0])
	var numbered, named []model.Visitor
	for _, v := range present {
		switch sought {
		case strconv.FormatInt(v.ID, 10), strconv.Itoa(v.ClientNum):
			numbered = append(numbered, v)
		case model.FoldName(v.Name), model.FoldName(v.Nick):
			named = append(named, v)
		}
	}
	switch {
	case len(numbered) > 0:
		return c.onlyOne(numbered)
	case len(named) > 0 && sought != "":
		return c.onlyOne(named)
	}
	return v, model.Errorf(model.NotFound, "nobody in the lobby has the number or name %s", c.args[0])
}

func (c *call) onlyOne(named []model.Visitor) (model.Visitor, error) {
	if len(named) == 1 {
		return named[0], nil
	}
	choices := make([]string, len(named))
	for i, v := range named {
		number := v.ID
		if c.place == inLobby {
			number = int64(v.ClientNum)
		}
		choices[i] = strconv.FormatInt(number, 10) + " for " + v.Title()
	}
	return model.Visitor{}, model.Errorf(model.Conflict, "that fits several visitors, so give a number: %s", strings.Join(choices, ", "))
}

func (c *call) visitors(ctx context.Context) error {
	present, err := c.ops.Visitors(ctx, c.actor)
	if err == nil && len(present) == 0 {
		c.say("nobody is in the lobby")
	}
	for _, v := range present {
		state := ""
		if v.Muted {
			state = ", muted"
		}
		c.sayf("visit %d: %s (nickname %s, client number %d%s)", v.ID, v.Title(), v.Nick, v.ClientNum, state)
	}
	return err
}
