package command

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

func (l *lobby) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// announce makes an event that starts in an hour, and returns the operations on events.
func (l *lobby) announce(title string, change func(*tournament.Settings)) ops.Tournaments {
	l.t.Helper()
	s := tournament.Defaults()
	s.Title, s.StartsAt, s.Format.Pool = title, l.clock.Add(time.Hour), tournament.SplitMaps("ot turbine academy douze memento")
	if change != nil {
		change(&s)
	}
	_, err := l.cfg.Ops.Tournaments().Create(l.t.Context(), ops.TheOperator(), s)
	l.must(err)
	return l.cfg.Ops.Tournaments()
}

// reminded returns what the visitor is told of their events on being recognised.
func (v *visitor) reminded() string {
	v.heard()
	v.lobby.TellOfEvents(v.lobby.t.Context(), v.Session)
	return v.heard()
}

func TestPlayingAnEventFromTheLobby(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	ann, bob := l.player("ann"), l.player("bob")
	ann.types("events", "no event is open or running")
	ann.types("next", "you are in no event")
	events := l.announce("Cup", nil)
	l.enter("guest").types("events", "event 1, Cup: instagib, 0 entrants, starts at 13:00 UTC on 1 March")
	ann.types("enter Cup", "an event is named by its number", "/servcmd events")
	ann.types("checkin", "you have entered no such event")
	ann.types("enter 1", "Cup: you have entered", "from 12:30 UTC on 1 March, check in")
	ann.types("checkin", "check-in for Cup opens at 12:30")
	if told := ann.reminded(); told != "" {
		t.Errorf("with nothing to do, ann is told %q", told)
	}

	l.clock = l.clock.Add(40 * time.Minute)
	mustHold(t, ann.reminded(), "check-in is open: type /servcmd checkin")
	ann.types("checkin", "you are checked in")
	bob.types("enter #1", "you are checked in")
	ann.types("strike ot", "you have no game to come in Cup")
	l.must(events.Start(t.Context(), ops.TheOperator(), 1))

	ann.types("next", "Cup: Final against bob, best of 1", "bob is to strike within 5 minutes")
	ann.types("strike ot", "it is your opponent's turn")
	bob.types("strike reissen", "not one of those drawn")
	var left []string
	for _, v := range []*visitor{bob, ann, bob, ann} {
		l.clock = l.clock.Add(time.Minute)
		left = strings.Fields(regexp.MustCompile(`one of: (.*)`).FindStringSubmatch(v.types("next", "strike MAP within 4 minutes"))[1])
		v.types("strike "+strings.ToUpper(left[0]), "you have struck")
	}
	bob.types("next", "play a rated game of instagib on a ranked server, on "+left[1])
	bob.types("withdraw 1", "Cup: you are out (withdrawn)")
	mustHold(t, l.log(), "ann struck "+left[0]+" in Cup", "The master declared ann the winner of Cup.")
}

func TestACommandThatFitsTwoEventsAsksWhich(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	ann := l.player("ann")
	l.announce("First", nil)
	l.announce("Second", nil)
	ann.types("enter 1")
	ann.types("enter 2")
	l.clock = l.clock.Add(time.Hour)
	ann.types("checkin", "fits both event 1 and event 2")
	ann.types("checkin 2", "Second: ")
	ann.types("checkin", "First: ", "you are checked in")
}

func TestTeamsInTheLobbyAndTheShell(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	ann, bob := l.player("ann"), l.player("bob")
	events := l.announce("Cup", func(s *tournament.Settings) { s.Mode, s.TeamSize = 12, 3 })
	bob.types("enter 1", "Cup is for teams, and none has invited you")
	team, err := events.Enter(t.Context(), ann.Actor(), 1, "Rude Words")
	l.must(err)
	l.must(events.Invite(t.Context(), ann.Actor(), 1, team, "bob"))
	mustHold(t, bob.reminded(), "Cup: Rude Words has invited you; to join, type /servcmd enter 1")
	mustHold(t, l.shell("hideteam", "1", "ANN", "insulting"), "hidden")
	mustHold(t, bob.reminded(), "Team 1 has invited you")
	mustHold(t, l.shell("showteam", "1", "team 1"), "shown again")
	bob.types("enter 1", "your team needs 1 more player")
	bob.types("withdraw 1", "only the team's captain")
}

func TestAppointingAnOrganiser(t *testing.T) {
	l := sqliteLobby(t, ops.Open)
	olga := l.player("olga")
	domain := regexp.MustCompile(`admin-\S+\w`).FindString(l.shell("promote", "olga", "organiser"))
	key, _ := l.cfg.Directory.Admin(domain)
	olga.AdminPassed(key)
	olga.types("whoami", "you are olga, an organiser")
	olga.types("ban olga", "ban is for admins and moderators, and you are an organiser")
	olga.types("login", "to sign olga in as staff")
	l.shell("demote", "olga")
	mustLack(t, olga.types("whoami"), "organiser")
	mustHold(t, l.log(), "The operator made olga an organiser, with a new admin key.", "The operator ended the organiser's power of olga.")
}
