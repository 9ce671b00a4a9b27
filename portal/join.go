package portal

import (
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/templates"
)

// keyPlace stands for the key in a line until the line is cut there. No name can hold it.
const keyPlace = "\x00"

// joinPage never sees a key: the browser makes it and writes it between two halves of a line.
func (p *Portal) joinPage(r *request) error {
	r.c.Set(fiber.HeaderCacheControl, "no-store") // it may show a claim code
	frame, lines := r.frame(), cubescript.Lines{Domain: p.cfg.Domain}
	s := templates.Signup{
		Open:    p.cfg.OpenRegistration,
		Name:    r.field("name"),
		Code:    r.field("code"),
		Connect: templates.Connect(frame.Host, p.cfg.LobbyPort),
		Test:    lines.Test(),
		NewKey:  lines.NewKey("NAME", "CODE"),
		DropKey: lines.AuthKey("OLDNAME", `""`),
	}
	if s.Name == "" {
		return r.render(templates.Join(frame, s))
	}

	code, err := p.checkSignup(r, s.Name, s.Code)
	if err != nil {
		s.Refusal, s.Taken = templates.Sentence(model.MessageOf(err)), model.CodeOf(err) == model.Conflict
		r.c.Status(fiber.StatusBadRequest)
		return r.render(templates.Join(frame, s))
	}
	s.BeforeKey, s.AfterKey, _ = strings.Cut(lines.AuthKey(s.Name, keyPlace), keyPlace)
	s.TypedKey = lines.AuthKey(s.Name, cubescript.GenAuthKey(""))
	s.Register = lines.Register(s.Name, code)
	return r.render(templates.Join(frame, s))
}

// checkSignup applies the lobby's own rules, and returns the code as the lobby spells it.
func (p *Portal) checkSignup(r *request, name, code string) (string, error) {
	if _, err := account.ParseName(name); err != nil {
		return "", err
	}
	// The first line would overwrite the owner's key. If the database is away, the lobby still refuses the name.
	if owner, err := p.league.Player(r.ctx, name); err == nil {
		return "", model.Errorf(model.Conflict, "the name %s is taken", owner.Account.Name)
	}
	if code == "" {
		return "", nil
	}
	return secret.ParseCode(code)
}
