package portal

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// signUpAll has players enter the first event, and returns them by name.
func (s *site) signUpAll(names ...string) map[string]visitor {
	players := map[string]visitor{}
	for _, name := range names {
		players[name] = s.signIn(name, ops.Player)
		players[name].submit("/events/1/sign-up").reads("You have entered.")
	}
	return players
}

func TestAnEventFromItsFormToItsWinner(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		org := s.signInOrganiser("org")
		s.page(link.Events).reads("No event is announced").lacks(link.NewEvent)
		org.page(link.Events).reads("New event")
		org.submit(link.NewEvent, eventForm("check-in", "7200", "rules", "Be **on time**.")...).reads("Winter Cup", "Check-in is open", "Be on time", "Nobody has entered")

		players := s.signUpAll("ann", "bob", "cy", "dee")
		org.submit("/events/1/entrants/4/undo-check-in").reads("Not checked in")
		players["dee"].page("/events/1").reads("Whoever has not checked in at the start is left out. Check in")
		org.submit("/events/1/seed", "entrant", "3", "seed", "1").reads("1. cy", "2. ann", "You have set the order.")
		s.page("/events/1").reads("If it started now.").lacks("/pairings/")
		org.post("/events/1/start").is(http.StatusOK).reads("Ready to play: 3 of 4 players.")
		org.submit("/events/1/start", "confirmed", "yes").reads("Event · Running", "dee absent")

		// The top seed has a bye, and the lower of the other two strikes first.
		const semi = "/events/1/pairings/w1-2"
		players["bob"].page(link.Account).reads("Winter Cup Semi-finals, against ann. Your next game")
		players["bob"].get("/events/1/next").is(http.StatusFound).hasHeader("Location", semi)
		players["ann"].page(semi).reads("bob is to strike a map.", "Time left: 5 minutes").lacks(`name="map"`)
		players["ann"].post(semi+link.Strike, "map", "ot").is(http.StatusConflict).reads("It is your opponent's turn", "bob is to strike")
		for i, name := range []string{"ot", "kffa", "hog2", "douze"} {
			v := players[[]string{"bob", "ann"}[i%2]]
			if page := v.page(semi).reads("Your turn"); !slices.Contains(page.attrs("aria-label"), "Strike "+name) {
				t.Fatalf("there is no button for %s", name)
			}
			v.submit(semi+link.Strike, "map", name)
		}
		s.page(semi).reads("Play instagib on turbine.", "/mastermode 2; mode 3; map turbine", "ot Struck by bob", "kffa Struck by ann")

		org.submit(semi+link.Correct, "first", "1", "second", "2", "first-wins", "0", "second-wins", "1").reads("bob beats ann 1 : 0")
		players["bob"].page(semi).reads("Your next game")
		org.submit("/events/1/pairings/w2-1/walkover", "winner", "3")
		org.post(semi + link.UndoRuling).is(http.StatusConflict).reads("Later rounds cannot follow")
		s.page("/events/1").reads("Winner cy Runner-up bob Third place ann").lacks("live.js")
		late := s.signIn("late", ops.Player)
		late.follow(late.get("/events/1/sign-up")).reads("Sign-up has ended.")
		s.page(link.Events).reads("Won by cy")
		s.page(link.Player("bob")).reads("Trophies Winter Cup Runner-up")
		s.page(link.Player("dee")).lacks("Trophies")
	})
}

func TestASlipKeepsAnEventsForm(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	org := s.signInOrganiser("org")
	for _, c := range []struct{ field, typed, problem string }{
		{"title", "!!!", "letter or digit"},
		{"mode", "99", "Mode"},
		{"team-size", "3", "has no teams"},
		{"time", "tomorrow", "such as 2027-03-06 19:00"},
		{"time", "2001-01-01T10:00", "between now and two years"},
		{"sign-up", "2099-01-01 10:00", "cannot end after the start"},
		{"capacity", "sixteen", "whole number"},
		{"capacity", "300", "2 to 256 entrants"},
		{"format", "swiss", "one of the formats"},
		{"maps", "ot; $(quit)", "is no map's name"},
		{"final-games", "2", "odd number"},
		{"rules", "![](https://example.org/a.png)", "mage"},
	} {
		page := org.post(link.NewEvent, eventForm("rules", "A long text.", "semi-final-games", "5", c.field, c.typed)...).is(http.StatusBadRequest).reads(c.problem)
		if c.field != "rules" {
			page.reads("A long text.")
		}
		if !slices.Contains(page.attrs("aria-invalid"), "true") || !strings.Contains(page.body, `<option value="5" selected>`) {
			t.Errorf("%s=%s: no field is marked, or a choice is lost", c.field, c.typed)
		}
	}
	if events := fetch[api.Events](s, link.Events); len(events.Open) != 0 {
		t.Errorf("a refused form made %+v", events.Open)
	}
}

// filledIn returns the names and values that a browser would send for a page's fields, left as they are.
func (r reply) filledIn() (fields []string) {
	for n := range r.tree().Descendants() {
		attrs := map[string]string{}
		for _, a := range n.Attr {
			attrs[a.Key] = a.Val
		}
		_, checked := attrs["checked"]
		switch _, selected := attrs["selected"]; {
		case n.Data == "input" && (attrs["type"] != "checkbox" || checked):
			fields = append(fields, attrs["name"], attrs["value"])
		case n.Data == "textarea" && n.FirstChild != nil:
			fields = append(fields, attrs["name"], n.FirstChild.Data)
		case n.Data == "option" && selected:
			for _, a := range n.Parent.Attr {
				if a.Key == "name" {
					fields = append(fields, a.Val, attrs["value"])
				}
			}
		}
	}
	return fields
}

func TestTheFormShowsEverySettingAsItIs(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	org := s.signInOrganiser("org")
	for i, shape := range templates.EventShapes() {
		edit := link.Event(int64(i+1)) + link.EditEvent
		org.submit(link.NewEvent, eventForm("format", templates.FormatName(shape), "mode", "12", "team-size", "4", "groups", "3", "advance", "1", "third-place", "yes",
			"one-final", "yes", "group-games", "3", "round-games", "5", "semi-final-games", "1", "final-games", "7", "strikes", "1", "strike-time", "420",
			"check-in", "2700", "capacity", "12", "rules", "Be nice.", "sign-up", time.Now().UTC().Format(templates.TimeLayout))...)
		org.post(edit, org.page(edit).filledIn()...).is(http.StatusBadRequest).reads("Nothing has been changed")
	}
	s.page("/events/4").reads("Insta ctf, 4 v 4, groups and single elimination", "Sign-up has ended", "with 7 minutes for a strike",
		"Best of 3 in the groups, best of 5 after them, one game from the semi-finals, best of 7 in the final")
	if copied := org.page(link.NewEvent + "?like=4").filledIn(); !slices.Contains(copied, "groups and single elimination") {
		t.Errorf("a copy has %q", copied)
	}
}

func TestTeamsFormByInvitation(t *testing.T) {
	s := serve(t, storetest.SQLite(t))
	org, ann, bob, cy := s.signInOrganiser("org"), s.signIn("ann", ops.Player), s.signIn("bob", ops.Player), s.signIn("cy", ops.Player)
	org.submit(link.NewEvent, eventForm("mode", "12", "team-size", "2")...)
	const team, name = "/events/1/entrants/1", `<b>"Owls"</b>`
	ann.post("/events/1/sign-up", "team", "??").is(http.StatusBadRequest).reads("letter or digit")
	ann.submit("/events/1/sign-up", "team", name).reads(name, "The team needs 1 more player").lacks(name)
	ann.get("/events/1/sign-up").is(http.StatusFound).hasHeader("Location", team)
	if page := ann.post(team+link.Invite, "name", "bobb").is(http.StatusNotFound); !slices.Contains(page.attrs("value"), "bobb") {
		t.Error("the name that was mistyped is gone")
	}
	ann.submit(team+link.Invite, "name", "bob")
	ann.submit(team+link.Invite, "name", "cy").reads("bob invited", "cy invited")
	cy.submit(team+link.AnswerTeam, "answer", "decline").lacks("invites you")
	bob.page(link.Account).reads(name + " invites you")
	bob.submit(team+link.AnswerTeam, "answer", "accept").reads("ann captain", "Leave").lacks(link.Invite, link.Withdraw)
	bob.post(team+link.RenameTeam, "team", "Mine").is(http.StatusForbidden)
	s.page(team).reads("ann captain bob").lacks(`method="post"`)

	mod := s.signIn("mod", ops.Moderator)
	mod.submit(team+link.HideTeamName, "reason", "rude")
	for _, address := range []string{team, "/events/1", link.API + "/events/1", link.Live + "/events/1"} {
		org.page(address).reads("Team 1").lacks("Owls")
	}
	mod.submit(team + link.ShowTeamName).reads(name)
	ann.submit(team+link.RenameTeam, "team", "Larks").reads("Larks")
	bob.submit(team+link.Dismiss, "account", strconv.FormatInt(must(s.store.AccountByName(t.Context(), "bob")).ID, 10)).reads("You have left", "Larks too few players")
	ann.post(team + link.Withdraw).is(http.StatusOK).reads("Withdraw Larks from Winter Cup?")
	ann.submit(team+link.Withdraw, "confirmed", "yes").reads("Larks withdrawn", "Enter a team")
}

func TestAnOrganisersCorrections(t *testing.T) {
	s, w := serveWorld(t)
	org, other := s.signInOrganiser("org"), s.signInOrganiser("other")
	org.submit(link.NewEvent, eventForm("final-games", "3")...)
	s.signUpAll("ann", "bob")
	org.submit("/events/1/start", "confirmed", "yes")
	org.submit("/events/1/unstart").reads("Open for sign-up")
	org.submit("/events/1/start", "confirmed", "yes")
	const final = "/events/1/pairings/w1-1"
	for _, page := range []string{"/events/1/manage", "/events/1/edit", "/events/1/cancel", final + link.Manage} {
		other.get(page).is(http.StatusForbidden).reads("Only the organiser of Winter Cup")
	}
	org.post("/events/1/edit", eventForm("mode", "5", "final-games", "3")...).is(http.StatusConflict).reads("cannot change after the start")
	org.submit("/events/1/edit", "title", "Spring Cup").reads("Spring Cup")

	org.submit(final+link.RestartVeto, "time", time.Now().UTC().Add(time.Hour).Format(templates.TimeLayout))
	s.page(final).reads("Put off until").lacks(`class="veto"`)
	org.submit(final + link.RestartVeto).reads("Strike a map for bob")

	duel := w.Duel("x", 30, "y", 12)
	duel.Map = "rudeword"
	for i, name := range []string{"bob", "ann"} {
		duel.Rows[i].AccountID = must(s.store.AccountByName(t.Context(), name)).ID
	}
	match := link.Match(w.Record(duel))
	org.post(final+link.Attach, "match", "the last one").is(http.StatusBadRequest).reads("the number of a match")
	org.submit(final+link.Attach, "match", s.origin+match+"#story").reads("Won by bob. 12 : 30")
	s.page(match).reads("Event game. It was played for a pairing of Spring Cup")
	if got := s.page("/events/1").cards()["w1-1"]; got != "1 ann 0 2 bob 1" {
		t.Errorf("the final reads %q", got)
	}
	s.page(final).reads("rudeword")
	must(0, s.ops.HideMatch(t.Context(), ops.TheOperator(), 1, "its map"))
	s.page(final).lacks("rudeword")
	s.page(link.API + "/events/1").lacks("rudeword")
	org.submit(final+link.Detach, "match", "#1").lacks("Won by")
	org.post(final + link.Walkover).is(http.StatusBadRequest).reads("Choose who")

	org.submit("/events/1/entrants/1/disqualify", "reason", "wallhack").reads("Out of the event: disqualified.")
	s.page("/events/1").reads("Winner bob", "ann disqualified")
	org.submit("/events/1/entrants/1/reinstate").reads("Final, against bob.")
	org.submit("/events/1/cancel", "reason", "storm").reads("Cancelled.")
	s.page(final).reads("The event is cancelled.")
	org.submit("/events/1/restore").reads("To play now")
	org.post("/events/1/hand-over", "name", "ann").is(http.StatusConflict).reads("no organiser")
	org.submit("/events/1/hand-over", "name", "other").lacks("You run this event")
	other.page("/events/1/manage")
}

func TestAMistypedMapIsPointedOutBeforeTheStart(t *testing.T) {
	s := serveDemo(t, storetest.SQLite(t), 200)
	org, known := s.signInOrganiser("org"), fetch[api.List[api.MapRow]](s, link.Maps).Items[0].Name
	org.submit(link.NewEvent, eventForm("maps", strings.ToUpper(known)+" turbien")...)
	org.page(link.Event(1) + link.Manage).reads("No match here has been played on turbien.")
	org.submit(link.NewEvent, eventForm("title", "Spring Cup", "maps", known)...)
	org.page(link.Event(2) + link.Manage).lacks("typos")
}
