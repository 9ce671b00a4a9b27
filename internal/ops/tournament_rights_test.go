package ops

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// forbids runs an operation on the cup and its first team, and reports whether it refused the actor without a write.
func (c *cup) forbids(m reflect.Method, actor Actor) bool {
	c.t.Helper()
	args := []reflect.Value{reflect.ValueOf(c.events), reflect.ValueOf(c.t.Context()), reflect.ValueOf(actor)}
	for i := len(args); i < m.Type.NumIn(); i++ {
		arg := reflect.New(m.Type.In(i)).Elem()
		if arg.Type() == reflect.TypeFor[int64]() && i < 5 {
			arg.SetInt(1)
		}
		args = append(args, arg)
	}
	before, results := c.revision(), m.Func.Call(args)
	err, _ := reflect.TypeAssert[error](results[len(results)-1])
	return model.CodeOf(err) == model.Forbidden && c.revision() == before
}

func TestWhoMayDoWhatInAnEvent(t *testing.T) {
	const (
		runners = "organiser admin shell"
		members = "stranger member captain organiser rival moderator admin"
	)
	allowed := map[string]string{
		"Create": runners + " rival", "Enter": members, "Answer": members, "CheckIn": runners + " captain member",
		"HideTeamName": runners + " moderator", "ShowTeamName": "moderator admin shell",
		"Strike": members + " shell", // Whose pairing it is, TestAVetoAndItsUndoing checks.
	}
	for name := range strings.FieldsSeq("RenameTeam Invite Drop Withdraw") {
		allowed[name] = runners + " captain"
	}
	c := newCup(t, storetest.SQLite(t), ofTeams)
	c.enterTeam("Team", "ann", "bob")
	demoted := c.appointed("dora", model.OfficeOrganiser)
	_, err := c.Demote(t.Context(), TheOperator(), "dora")
	c.must(err)
	actors := map[string]Actor{
		"nobody": {}, "guest": c.actors[Guest], "stranger": c.named("eve"), "member": c.named("bob"), "captain": c.named("ann"),
		"organiser": c.organiser, "rival": c.appointed("rita", model.OfficeOrganiser), "demoted": demoted,
		"moderator": c.appointed("mo", model.OfficeModerator), "admin": c.actors[Admin], "shell": TheOperator(),
	}
	var tried int
	for m := range reflect.TypeFor[Tournaments]().Methods() {
		if m.Type.NumIn() < 3 || m.Type.In(1) != reflect.TypeFor[context.Context]() || m.Type.In(2) != reflect.TypeFor[Actor]() {
			continue
		}
		who, listed := allowed[m.Name]
		if tried++; !listed {
			who = runners
		}
		for kind, actor := range actors {
			if got, want := !c.forbids(m, actor), slices.Contains(strings.Fields(who), kind); got != want {
				t.Errorf("%s allows the %s: %v", m.Name, kind, got)
			}
		}
		// A dishonest server can pass as the organiser's everyday key.
		if got, want := !c.forbids(m, c.named("olga")), strings.Contains(who, "stranger"); got != want {
			t.Errorf("%s allows the organiser's everyday key: %v", m.Name, got)
		}
	}
	if tried < 25 {
		t.Errorf("only %d operations were found", tried)
	}
}

func TestAnOrganiserHasOnlyAPlayersRightsOutsideEvents(t *testing.T) {
	for right, roles := range rights {
		if want := roles&Player != 0 || right == ToOrganise || right == ToHideTeamNames; (roles&Organiser != 0) != want {
			t.Errorf("an organiser has right %d: %v", right, !want)
		}
	}
}

func TestHandingAnEventOver(t *testing.T) {
	c := newCup(t, storetest.SQLite(t), nil)
	rita := c.appointed("rita", model.OfficeOrganiser)
	c.appointed("mo", model.OfficeModerator)
	for _, name := range []string{"pix", "mo"} {
		c.refused(c.events.HandOver(t.Context(), c.organiser, c.id, name), model.Conflict, "is no organiser")
	}
	c.ok(c.events.HandOver(t.Context(), c.organiser, c.id, "RITA"))
	c.refused(c.events.Cancel(t.Context(), c.organiser, c.id, ""), model.Forbidden, "only the organiser of Cup")
	c.ok(c.events.Cancel(t.Context(), rita, c.id, ""))
	c.logged("olga made rita the organiser of Cup.")
}
