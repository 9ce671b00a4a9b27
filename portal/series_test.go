package portal

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

var teamFR, teamLK = []string{"ann", "bob"}, []string{"cat", "dan"}

// warClans makes [FR] and LK, and returns their leaders, signed in.
func (s *site) warClans(w *statstest.World) (fr, lk visitor) {
	s.tb.Helper()
	var leaders []visitor
	for i, team := range [][]string{teamFR, teamLK} {
		tag, leader := []string{"[FR]", "LK"}[i], []string{"fred", "luke"}[i]
		w.Clan(tag, team...)
		leaders = append(leaders, s.signIn(leader, ops.Player))
		must(s.ops.AddMember(s.tb.Context(), ops.TheOperator(), tag, leader))
		must(s.ops.NameLeader(s.tb.Context(), ops.TheOperator(), leader))
	}
	return leaders[0], leaders[1]
}

func (v visitor) challenge(own, against string, at time.Time) reply {
	v.tb.Helper()
	return v.post(link.Clan(own)+link.Challenge, "against", against, "time", at.UTC().Format(templates.TimeLayout), "size", "2")
}

func (v visitor) answerChallenge(own string, id int, answer model.ChallengeState) reply {
	v.tb.Helper()
	return v.post(link.Clan(own)+link.AnswerChallenge, "challenge", strconv.Itoa(id), "answer", string(answer))
}

func TestAChallengeLeadsToItsWar(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, w := serve(t, st), statstest.New(t, st)
		fr, lk := s.warClans(w)
		must(0, s.ops.AddWebhook(t.Context(), ops.TheOperator(), ops.NewWebhook{Label: "w", Format: "discord", Topics: "wars", Keys: model.WebhookKeys{URL: "http://127.0.0.1:1/"}}))
		soon := time.Now().Add(10 * time.Minute)

		fr.page(fr.get(link.Challenge + "?against=LK").is(http.StatusFound).header.Get("Location")).reads("A challenge from [FR]")
		fr.post(link.Clan("[FR]")+link.Challenge, "against", "LK", "time", "7pm").is(http.StatusBadRequest).reads("Give a day and a time in UTC")
		fr.challenge("[FR]", "LK", soon.Add(-time.Hour)).reads("That time has passed")
		fr.challenge("[FR]", "LK", soon.AddDate(1, 0, 0)).reads("at most 60 days")
		fr.challenge("[FR]", "[fr]", soon).reads("cannot challenge itself")
		fr.challenge("[FR]", "KL", soon).is(http.StatusNotFound).reads("Day and time in UTC")
		lk.challenge("[FR]", "LK", soon).is(http.StatusForbidden)
		fr.follow(fr.challenge("[FR]", "lk", soon)).reads("To LK waits for LK", "2v2")
		lk.challenge("LK", "[FR]", soon).reads("still waits for an answer")
		s.page(link.Clan("LK")).reads("From [FR] waits for LK").lacks("Accept")

		fr.answerChallenge("[FR]", 1, model.ChallengeAccepted).reads("Only clan LK can answer")
		fr.answerChallenge("LK", 1, model.ChallengeAccepted).is(http.StatusForbidden)
		fr.page(link.Account).lacks("challenges you")
		lk.page(link.Account).reads("[FR] challenges you")
		lk.page(link.Clan("LK")).reads("Accept", "Decline")
		lk.follow(lk.answerChallenge("LK", 1, model.ChallengeAccepted)).reads("From [FR] agreed")
		lk.page(link.Account).lacks("challenges you")
		if waiting := must(st.Webhooks(t.Context()))[0].Waiting; waiting != 2 {
			t.Errorf("want the test message and the agreed war, got %d notices", waiting)
		}

		first := w.Record(w.TeamGame(teamLK, teamFR))
		w.Record(w.TeamGame(teamFR, teamLK))
		last := w.Record(w.TeamGame(teamFR, teamLK))
		s.page(link.Series(last)).reads("[FR] leads LK 2 : 1", "This may go on", "11 : 101")
		s.page(link.Match(first)).reads("Clan war: [FR] leads LK 2 : 1", "Game 3")
		s.page(link.Clan("LK")).reads("From [FR]", "1 : 2", "1 under way")
		if c := fetch[api.Clan](s, link.Clan("[FR]")).Wars.Challenges; len(c) != 1 || *c[0].Series != first {
			t.Errorf("got %+v", c)
		}
		contract := loadContract(t, s)
		for _, path := range []string{link.Series(first), link.Match(first), link.Clan("LK"), link.ClanWars("LK").With("against", "[FR]").String()} {
			contract.check(link.API+path, http.StatusOK)
		}
		s.after(time.Hour)
		lk.answerChallenge("LK", 1, model.ChallengeCalledOff).reads("no longer stands")
	})
}

func TestChallengesCannotBeANuisance(t *testing.T) {
	s, w := serveWorld(t)
	fr, lk := s.warClans(w)
	date := time.Now().AddDate(0, 0, 20)
	for id := range 3 {
		fr.challenge("[FR]", "LK", date).is(http.StatusSeeOther)
		fr.answerChallenge("[FR]", id+1, model.ChallengeCalledOff).is(http.StatusSeeOther)
	}
	fr.challenge("[FR]", "LK", date).is(http.StatusTooManyRequests).reads("try again tomorrow")
	s.after(25 * time.Hour)
	fr.challenge("[FR]", "LK", date).is(http.StatusSeeOther)
	lk.follow(lk.answerChallenge("LK", 4, model.ChallengeDeclined)).lacks("waits for")
	fr.challenge("[FR]", "LK", date).reads("did not accept your last challenge")
	s.after(ops.RefusalDays * 24 * time.Hour)
	fr.challenge("[FR]", "LK", date).is(http.StatusSeeOther)

	for i := range ops.MaxOpenChallenges {
		tag := "C" + strconv.Itoa(i)
		w.Clan(tag)
		own, others := fr.challenge("[FR]", tag, date), s.ops.Challenge(t.Context(), ops.TheOperator(), tag, "LK", date, 2)
		if last := i == ops.MaxOpenChallenges-1; last != (own.status == http.StatusConflict) || last != (model.CodeOf(others) == model.Conflict) {
			t.Errorf("challenge %d: status %d, and to LK %v", i+2, own.status, others)
		}
	}
	must(0, s.ops.Disband(t.Context(), ops.TheOperator(), "[FR]"))
	s.page(link.ClanWars("LK").String()).reads("From C0").lacks("[FR]")
}

func TestTheConsoleNeverShowsAWebhooksKeys(t *testing.T) {
	const token, secret = "t0ken-in-the-path", "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
	s := serve(t, storetest.SQLite(t))
	boss, address := s.signIn("boss", ops.Admin), "https://example.org/"+token
	add := func(label, topics string) reply {
		return boss.post(link.Command("addwebhook").Path, "webhook", label, "format", "json", "topics", topics, "url", address, "secret", secret).lacks(token, secret)
	}
	add("bot", "result").is(http.StatusBadRequest).reads("some of results,series")
	boss.follow(add("Bot", "wars, results")).reads("a test message is queued")
	add("bot", "all").reads("There is a webhook bot already")
	add("other", "all").reads("has that address already")
	boss.page(link.Command("webhooks").Path).reads("bot (json: results,wars): nothing delivered yet, 1 waiting").lacks("example.org", secret)
	boss.post(link.Command("webhooktopics").Path, "webhook", "bot", "topics", "games").is(http.StatusSeeOther)
	boss.post(link.Command("testwebhook").Path, "webhook", "bot").is(http.StatusSeeOther)
	boss.page(link.Command("webhooks").Path).reads("bot (json: games)", "2 waiting")
	boss.post(link.Command("removewebhook").Path, "webhook", "bot").is(http.StatusSeeOther)
	boss.page(link.Command("webhooks").Path).reads("there are no webhooks")
	s.page(link.Log).reads("added the webhook bot, for results,wars", "removed the webhook bot").lacks("example.org", secret)
}
