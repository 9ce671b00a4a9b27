package command

import (
	"context"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/sitetext"
)

func (c *call) site(ctx context.Context) error {
	edits, shown := map[model.SiteText]string{}, sitetext.Fields()
	if len(c.args) > 0 {
		field, err := sitetext.FieldOf(model.SiteText(c.args[0]))
		if err != nil {
			return err
		}
		if shown = []sitetext.Field{field}; len(c.args) > 1 {
			edits[field.Text] = strings.Join(c.args[1:], " ")
		}
	}
	texts, err := c.ops.EditSite(ctx, c.actor, edits)
	if err != nil {
		return err
	}
	for _, field := range shown {
		c.sayf("%s: %s", field.Text, texts[field.Text])
	}
	return nil
}

// namedAdmins is how many admins fit a line of the console.
const namedAdmins = 3

// WhomToAsk returns a line that says who the admins are and where to reach them.
func (l *Lobby) WhomToAsk() string {
	s := l.cfg.Site.Site()
	if contact := s.Texts[model.SiteContact]; contact != "" {
		return strings.TrimSpace("to reach an admin: " + contact + " " + s.Texts[model.SiteContactLink])
	}
	where := l.portalPage("/contact")
	if len(s.Admins) == 0 {
		return "to reach an admin, see " + where
	}
	return "to reach an admin (" + strings.Join(s.Admins[:min(len(s.Admins), namedAdmins)], ", ") + "), see " + where
}

// withWhomToAsk adds [Lobby.WhomToAsk] to advice that sends the visitor to an admin.
func (l *Lobby) withWhomToAsk(advice []string) []string {
	if slices.ContainsFunc(advice, func(line string) bool { return strings.Contains(line, " an admin") }) {
		return append(advice, l.WhomToAsk())
	}
	return advice
}
