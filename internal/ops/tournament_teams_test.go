package ops

import (
	"fmt"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestTeams(t *testing.T) {
	eachCup(t, ofTeams, func(t *testing.T, c *cup) {
		ctx, ann, eve := t.Context(), c.named("ann"), c.named("eve")
		clan, err := c.AddClan(ctx, TheOperator(), "SW", "")
		c.must(err)
		for _, name := range four {
			_, err := c.AddMember(ctx, TheOperator(), "SW", c.named(name).Name)
			c.must(err)
		}
		red, blue := c.enterTeam("SW Red", "ann", "bob"), c.enterTeam("SW Blue", "cat", "dan")
		_, err = c.events.Enter(ctx, eve, c.id, "sw-red!")
		c.refused(err, model.Conflict, "one too like it")
		mixed, short := c.enterTeam("Mixed", "eve"), c.enterTeam("Short", "gus")

		c.refused(c.events.Answer(ctx, c.named("fay"), c.id, mixed, true), model.NotFound, "no longer open")
		c.refused(c.events.Invite(ctx, eve, c.id, mixed, "bob"), model.Conflict, "bob already plays for a team")
		c.refused(c.events.Invite(ctx, c.named("bob"), c.id, red, "fay"), model.Forbidden, "only the team's captain")
		c.ok(c.events.Invite(ctx, eve, c.id, mixed, "fay"))
		c.ok(c.events.Invite(ctx, ann, c.id, red, "fay"))
		c.ok(c.events.Invite(ctx, c.named("gus"), c.id, short, c.named("hal").Name))
		c.ok(c.events.Answer(ctx, c.named("fay"), c.id, mixed, true))
		c.refused(c.events.Answer(ctx, c.named("fay"), c.id, red, true), model.NotFound, "no longer open")
		c.ok(c.events.Drop(ctx, eve, c.id, mixed, eve.AccountID))
		c.refused(c.events.Drop(ctx, c.named("fay"), c.id, mixed, c.named("fay").AccountID), model.Conflict, "withdraw the team instead")
		c.ok(c.events.Invite(ctx, c.named("fay"), c.id, mixed, "eve"))
		c.ok(c.events.Answer(ctx, eve, c.id, mixed, true))

		c.start()
		c.logged("The master took the team of gus out of Cup (too few players).", "bob joined the team of ann in Cup.")
		c.refused(c.events.Drop(ctx, eve, c.id, mixed, eve.AccountID), model.Conflict, "players stay with their teams")
		c.refused(c.events.Invite(ctx, ann, c.id, red, "gus"), model.Forbidden, "only its organiser can invite a substitute")
		c.ok(c.events.Withdraw(ctx, c.named("fay"), c.id, mixed))
		c.refused(c.events.Invite(ctx, c.organiser, c.id, red, "eve"), model.Conflict, "eve already plays for a team")
		c.ok(c.events.Invite(ctx, c.organiser, c.id, red, "gus"))
		c.ok(c.events.Answer(ctx, c.named("gus"), c.id, red, true))

		// A team goes on without its captain.
		_, err = c.Ban(ctx, TheOperator(), "cat", "")
		c.ok(err)
		c.shows("running", "w1-2: SW Blue gets a walkover against Mixed", "w2-1: SW Red meets SW Blue")
		c.ok(c.events.Withdraw(ctx, c.named("dan"), c.id, blue))
		trophies, err := c.store.Participations(ctx, model.ClanOf(clan.ID))
		if c.must(err); len(trophies) != 2 || trophies[0].Team != "SW Red" || trophies[0].Place != 1 || trophies[1].Place != 2 || c.placeOf("gus") != 1 {
			t.Errorf("the clan has %+v", trophies)
		}
	})
}

func TestTeamNamesCanBeHiddenAndErased(t *testing.T) {
	eachCup(t, ofTeams, func(t *testing.T, c *cup) {
		ctx, moderator := t.Context(), c.appointed("mo", model.OfficeModerator)
		rude := c.enterTeam("Rude Words", "ann")
		c.enterTeam("fans of Badname", "bob")
		c.enterTeam("We Miss Gone", "cat")
		c.ok(c.events.HideTeamName(ctx, moderator, c.id, rude, "insulting"))
		c.refused(c.events.RenameTeam(ctx, c.named("ann"), c.id, rude, "Ruder Words"), model.Conflict, "the staff have hidden")
		_, err := c.HideName(ctx, moderator, c.named("badname").Name, "insulting")
		c.ok(err)
		_, err = c.events.Enter(ctx, c.named("dan"), c.id, "BADNAME forever")
		c.refused(err, model.Invalid, "the staff have hidden")
		c.ok(c.EraseAccount(ctx, TheOperator(), c.named("gone").Name))

		data, err := c.OwnData(ctx, c.named("ann"))
		if c.must(err); c.seeds() != "Team 1 Team 2 We Miss [erased]" || len(data.Events) != 1 || data.Events[0].Team != "Team 1" {
			t.Errorf("the teams are %s, and ann's data has %+v", c.seeds(), data.Events)
		}
		testenv.MustLack(t, c.log(), "Rude", "Badname", "Gone")
		c.ok(c.events.ShowTeamName(ctx, moderator, c.id, rude))
		testenv.MustHold(t, c.seeds(), "Rude Words")
		if data, err = c.OwnData(ctx, c.organiser); err != nil || fmt.Sprint(data.Organised) != "[1]" {
			t.Errorf("the organiser's data has %v (%v)", data.Organised, err)
		}
	})
}

func TestAWithdrawnTeamGivesItsNameUp(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), ofTeams)
	first := c.enterTeam("Reds", "ann", "bob")
	c.ok(c.events.Withdraw(t.Context(), c.named("ann"), c.id, first))
	c.enterTeam("Reds", "ann")
	c.refused(c.events.Reinstate(t.Context(), c.organiser, c.id, first), model.Conflict, "has that name")
	c.logged("ann withdrew their team from Cup.")
}
