package account

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// maxTitleLen is the longest title of a clan, in characters.
const maxTitleLen = 64

func (c *call) addClan(ctx context.Context) error {
	tag, err := ParseTag(c.args[0])
	if err != nil {
		return err
	}
	title := Redact(strings.Join(c.args[1:], " "))
	if utf8.RuneCountInString(title) > maxTitleLen {
		return invalid("a title has at most %d characters", maxTitleLen)
	}
	described := tag.Display
	if title != "" {
		described += " (" + title + ")"
	}
	err = c.commit(ctx, func(tx *store.Tx) (model.LogEntry, error) {
		holder, err := tx.ClanLike(ctx, tag)
		if taken, err := exists(err); err != nil {
			return model.LogEntry{}, err
		} else if taken {
			return model.LogEntry{}, Clash("tag", tag.Display, holder.Tag)
		}
		clan, err := tx.AddClan(ctx, tag, title, c.now())
		return aboutClan(clan, model.Account{}, "made the clan %s.", described), err
	})
	if err == nil {
		c.sayf("made the clan %s; add its first member with %s", described, c.line("addmember", tag.Display, "NAME"))
	}
	return err
}

func (c *call) addMember(ctx context.Context) error {
	var clan model.Clan
	account, err := c.changeAccount(ctx, c.args[1], func(tx *store.Tx, a model.Account) (e model.LogEntry, err error) {
		if clan, err = tx.ClanByTag(ctx, c.args[0]); err != nil {
			c.advise(`put a tag with brackets in quotes, as in "[SW]"; or make the clan with ` + c.line("addclan", "TAG"))
			return e, err
		}
		if err := checkClanless(a); err != nil {
			c.advise("first type " + c.line("removemember", a.Name))
			return e, err
		}
		return aboutClan(clan, a, "added %s to clan %s.", a.Name, clan.Tag), tx.SetClan(ctx, a.ID, clan.ID, c.now())
	})
	if err == nil {
		c.sayf("%s is now in clan %s", account.Name, clan.Tag)
		c.tellOther(account, "an admin has added you to clan "+clan.Tag)
	}
	return err
}

func (c *call) removeMember(ctx context.Context) error {
	account, err := c.changeAccount(ctx, c.args[0], func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		return aboutClan(clanOf(a), a, "removed %s from clan %s.", a.Name, a.ClanTag), c.quitClan(ctx, tx, a)
	})
	if err == nil {
		c.sayf("%s is no longer in clan %s", account.Name, account.ClanTag)
		c.tellOther(account, "an admin has removed you from clan "+account.ClanTag)
	}
	return err
}

func (c *call) leave(ctx context.Context) error {
	c.advise("to see who you are, type " + c.line("whoami"))
	account, err := c.changeAccount(ctx, c.who.Account, func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
		return aboutClan(clanOf(a), model.Account{}, "left clan %s.", a.ClanTag), c.quitClan(ctx, tx, a)
	})
	if err == nil {
		c.sayf("you have left clan %s", account.ClanTag)
	}
	return err
}

func (c *call) quitClan(ctx context.Context, tx *store.Tx, a model.Account) error {
	if a.ClanID == 0 {
		return conflict("%s is in no clan", a.Name)
	}
	return tx.SetClan(ctx, a.ID, 0, c.now())
}

// tellOther tells whoever is present as an account, unless that is the asker's own.
func (c *call) tellOther(a model.Account, line string) {
	if a.ID == c.who.AccountID {
		return
	}
	for _, v := range c.presentAs(a.ID) {
		v.visitor.Tell(line)
	}
}

func checkClanless(a model.Account) error {
	if a.ClanID != 0 {
		return conflict("%s is already in clan %s", a.Name, a.ClanTag)
	}
	return nil
}

func clanOf(a model.Account) model.Clan { return model.Clan{ID: a.ClanID, Tag: a.ClanTag} }

// aboutClan returns a log entry that speaks of a clan, and of an account unless that is zero.
func aboutClan(clan model.Clan, a model.Account, format string, args ...any) model.LogEntry {
	e := about(a, model.LogClan, format, args...)
	e.Clan, e.ClanID = clan.Tag, clan.ID
	return e
}
