package portal

import (
	"errors"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// keyPlace stands for the key in a line until the line is cut there. No name can hold it.
const keyPlace = "\x00"

// joinPage never sees a key: the browser makes it and writes it between two halves of a line.
func (p *Portal) joinPage(r *request) error {
	name, typedCode := r.field("name"), ""
	if !isReading(r.c) {
		// Back would ask to send the form again, unless it leads to an address or the browser may keep the answer.
		if typedCode = r.field("code"); typedCode == "" && len(name) <= maxParamBytes {
			return r.c.Redirect(link.To(link.Join).With("name", name).String(), fiber.StatusSeeOther)
		}
		if r.actor.Role == ops.Guest {
			r.c.Set(fiber.HeaderCacheControl, "private, max-age=0")
		}
	}
	frame, lines := r.frame(), cubescript.Lines{Domain: p.cfg.Domain}
	s := templates.Signup{
		Open:    p.cfg.OpenRegistration,
		Name:    name,
		Code:    typedCode,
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
		status, _, message := classify(err)
		if status >= fiber.StatusInternalServerError {
			message = "the name cannot be checked just now, and a key made for a taken name could replace its owner's: try again in a moment"
		} else if status != fiber.StatusTooManyRequests {
			status = fiber.StatusBadRequest
		}
		s.Refusal, s.Owner, s.Kept = templates.Sentence(message), p.ownerOf(r, err, name), isRefusal(err, ops.NameKept)
		r.c.Status(status)
		return r.render(templates.Join(frame, s))
	}
	s.BeforeKey, s.AfterKey, _ = strings.Cut(lines.AuthKey(s.Name, keyPlace), keyPlace)
	s.TypedKey = lines.AuthKey(s.Name, cubescript.GenAuthKey(""))
	s.Register = lines.Register(s.Name, code)
	return r.render(templates.Join(frame, s))
}

// checkSignup applies the lobby's own rules, and returns the code as the lobby spells it.
func (p *Portal) checkSignup(r *request, name, typedCode string) (code string, err error) {
	if typedCode != "" {
		if code, err = secret.ParseCode(typedCode); err != nil {
			return "", err
		}
	}
	return code, p.ops.CheckRegistration(r.ctx, r.actor, name, code)
}

// ownerOf returns the account that has a refused name, or "" if the name only looks like another.
func (p *Portal) ownerOf(r *request, refusal error, name string) string {
	if !isRefusal(refusal, ops.NameTaken) {
		return ""
	}
	owner, _ := p.league.Player(r.ctx, name)
	return owner.Account.Name
}

func isRefusal(err error, reason ops.Reason) bool {
	refusal, ok := errors.AsType[*ops.RefusalError](err)
	return ok && refusal.Reason == reason
}
