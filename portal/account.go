package portal

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/cubescript"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) accountRoutes() []guarded {
	return []guarded{
		{path: link.Account, right: ops.ToUseAccount, page: p.accountPage},
		{path: link.OwnData, right: ops.ToUseAccount, page: p.ownData},
		{path: link.Rename, right: ops.ToOwnAccount, page: p.renamePage, submit: p.rename},
		{path: link.NameKey, right: ops.ToOwnAccount, page: p.nameKeyPage, submit: p.nameKey},
		{path: link.AddKey, right: ops.ToOwnAccount, page: p.addKeyPage, submit: p.addKey},
		{path: link.RemoveKey, right: ops.ToOwnAccount, page: p.removeKeyPage, submit: p.removeKey},
		{path: link.RecoveryCode, right: ops.ToOwnAccount, page: p.recoveryCodePage, submit: p.renewRecoveryCode},
		{path: link.Erase, right: ops.ToOwnAccount, page: p.erasePage, submit: p.erase},
	}
}

func (p *Portal) accountPage(r *request) error {
	if r.actor.AccountID == 0 {
		return r.redirect(link.Join) // one of the staff who has not registered yet
	}
	own, events := ask(r, p.ops.OwnAccount, r.actor), ask(r, p.league.EventsOf, r.actor.AccountID)
	return r.render(templates.Account(r.frame(), own, events))
}

func (p *Portal) ownData(r *request) error {
	data := ask(r, p.ops.OwnData, r.actor)
	if r.err == nil {
		r.c.Attachment("account.json")
	}
	return sendJSON(r, data)
}

func (p *Portal) renamePage(r *request) error {
	return r.form(templates.Form{
		Title: "Change your name", Button: "Change it", Back: link.Account,
		Intro: fmt.Sprintf("Your matches and ratings come along, old links lead to the new name, and your keys go on working as they are. "+
			"The public log records the change. You can take %d new names in %d days.", ops.Renames, ops.RenameDays),
		Fields: []templates.Field{{Name: "name", Label: "New name", Value: r.actor.Name, Max: account.MaxNameLen}},
	})
}

func (p *Portal) rename(r *request) error {
	r.err = blame("name", p.ops.Rename(r.ctx, r.actor, r.field("name")))
	return r.done(link.Account, "You are now "+r.field("name")+". There is nothing to change in your game.")
}

func (p *Portal) nameKeyPage(r *request) error {
	label := templates.Field{Name: "label", Label: "Label", Hint: "Such as laptop: letters, digits and dashes.", Max: ops.MaxKeyLabel}
	if _, err := p.ops.NameKey(r.ctx, r.actor, ""); err == nil {
		label.Optional, label.Hint = true, label.Hint+" Without one, the key is named "+r.actor.Name+"."
	}
	return r.form(templates.Form{
		Title: "Add a key", Button: "Next", Back: link.Account, Fields: []templates.Field{label},
		Intro: "With a key for each computer, you can remove one and keep the rest. The game knows a key by its name, " +
			"so each has its own, such as " + r.actor.Name + "/laptop. Game servers may show that name when you log in.",
	})
}

func (p *Portal) nameKey(r *request) error {
	if _, err := p.ops.NameKey(r.ctx, r.actor, r.field("label")); err != nil {
		return blame("label", err)
	}
	return r.c.Redirect(link.To(link.AddKey).With("label", r.field("label")).String(), http.StatusSeeOther)
}

// addKeyPage never sees a private key: as on the join page, the browser or the game makes it.
func (p *Portal) addKeyPage(r *request) error {
	name, err := p.ops.NameKey(r.ctx, r.actor, r.field("label"))
	if err != nil {
		return err
	}
	lines := cubescript.Lines{Domain: p.cfg.Domain}
	k := templates.NewKey{Label: r.field("label"), Name: name, TypedKey: lines.AuthKey(name, cubescript.GenAuthKey(""))}
	k.BeforeKey, k.AfterKey, _ = strings.Cut(lines.AuthKey(name, keyPlace), keyPlace)
	for _, other := range ask(r, p.ops.OwnAccount, r.actor).Keys {
		k.DropOthers = append(k.DropOthers, lines.AuthKey(other.Name, `""`))
	}
	return r.render(templates.AddKey(r.frame(), k))
}

func (p *Portal) addKey(r *request) error {
	key, err := auth.ParsePublicKey(r.field("key"))
	switch {
	case errors.Is(err, auth.ErrPrivateKey):
		return blame("key", model.Errorf(model.Invalid, "that looks like the private key, which nobody should see: make a new key, and type its public half, which starts with + or -"))
	case err != nil:
		return blame("key", model.Errorf(model.Invalid, "that is no public key: check each character, and the + or - in front"))
	}
	name, err := p.ops.AddKey(r.ctx, r.actor, r.field("label"), key)
	r.err = blame("key", err)
	return r.done(link.Account, "The key "+name+" now logs you in.")
}

func (p *Portal) removeKeyPage(r *request) error {
	key := templates.Field{Kind: templates.ChoiceField, Name: "name", Label: "Key", Value: r.field("name")}
	for _, k := range ask(r, p.ops.OwnAccount, r.actor).Keys {
		key.Options = append(key.Options, templates.Option{Value: k.Name, Label: k.Name})
	}
	return r.form(templates.Form{
		Title: "Remove a key", Button: "Remove it", Danger: true, Back: link.Account, Fields: []templates.Field{key},
		Intro: "It stops working at once, and every browser that signed in with it is signed out.",
	})
}

func (p *Portal) removeKey(r *request) error {
	name, next := r.field("name"), link.Account
	for _, key := range ask(r, p.ops.OwnAccount, r.actor).Keys {
		if key.InUse && strings.EqualFold(key.Name, name) {
			next = link.Login
		}
	}
	if r.err == nil {
		r.err = blame("name", p.ops.RemoveKey(r.ctx, r.actor, name))
	}
	return r.done(next, "The key "+name+" is removed.")
}

func (p *Portal) recoveryCodePage(r *request) error {
	return r.form(templates.Form{
		Title: "Make a new recovery code", Button: "Make a new code", Back: link.Account,
		Intro: "Your present code stops working, and the new one is shown once. Have something ready to write it down.",
	})
}

func (p *Portal) renewRecoveryCode(r *request) error {
	code := ask(r, p.ops.RenewRecoveryCode, r.actor)
	return r.render(templates.ShownOnce(r.frame(), templates.Secret{
		Title: "Your new recovery code", Lines: []string{code}, Back: link.Account,
		Text: "It replaces a lost key, and unlocks your account here. Keep it apart from your game, and type it nowhere but here and in the lobby.",
	}))
}

func (p *Portal) erasePage(r *request) error {
	return r.form(templates.Form{
		Title: "Erase your account", Button: "Erase it for good", Danger: true, Back: link.Account,
		Intro: "Your profile, ratings and keys go, and your names and nicknames are taken out of every match and log entry. " +
			"Your opponents keep their results, against “a deleted player”. Nobody can undo this, and nobody can have your name again, not even you.",
		Fields: []templates.Field{{Name: "name", Label: "Your name", Hint: "Type " + r.actor.Name + " to show that you mean it."}},
	})
}

func (p *Portal) erase(r *request) error {
	if !strings.EqualFold(r.field("name"), r.actor.Name) {
		return blame("name", model.Errorf(model.Invalid, "that is not your account's name"))
	}
	return r.signedOut(p.ops.Erase(r.ctx, r.actor), "Your account is erased. To stop your game from offering its key, delete that line from auth.cfg.")
}
