package portal

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/stats/statstest"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

const sw = "/clans/SW"

// foundSW has pix ask for the clan SW, and an admin approve it and add members. It returns pix, signed in.
func (s *site) foundSW(role ops.Role, members ...string) visitor {
	s.tb.Helper()
	ctx, pix := s.tb.Context(), s.signIn("pix", role)
	pix.follow(pix.post(link.FoundClan, "tag", "SW", "title", "Sauer Wrold")).reads("waits for an admin")
	s.get(sw).is(http.StatusNotFound)
	must(s.ops.ApproveClan(ctx, ops.TheOperator(), "pix"))
	for _, name := range members {
		must(0, s.addAccount(name))
		must(s.ops.AddMember(ctx, ops.TheOperator(), "SW", name))
	}
	return pix
}

func TestLeaderMendsTheTitleAndRemovesAMember(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		pix := s.foundSW(ops.Player, "troll", "miu")
		troll := s.signIn("troll", ops.Owner)
		for _, path := range []string{link.EditClan, link.Retag, link.Invite, link.Dismiss, link.HandOver, link.Disband} {
			troll.post(sw+path, "title", "x", "tag", "SW", "name", "miu", "confirmed", "yes").is(http.StatusForbidden)
		}

		pix.post(sw+link.EditClan, "title", "Sauer World", "link", "javascript:alert(1)").is(http.StatusBadRequest).reads("starts with https://")
		pix.post(sw+link.EditClan, "about", "kept "+strings.Repeat("é", model.MaxClanAbout)).reads("at most 1000", "kept é")
		pix.follow(pix.post(sw+link.EditClan, "title", "Sauer World", "about", "<b>We</b>\r\nplay", "link", "https://example.org/a?b")).
			reads("Sauer World", "<b>We</b> play", "Led by pix", "changed the title and text and link").lacks("<b>We")

		pix.post(sw+link.Dismiss, "name", "troll").is(http.StatusOK).reads("Remove troll from SW?")
		pix.follow(pix.post(sw+link.Dismiss, "name", "troll", "confirmed", "yes")).reads("no longer in the clan")
		if clan := fetch[api.Clan](s, sw); len(clan.Members) != 2 || *clan.Leader != "pix" || *clan.About != "<b>We</b>\nplay" {
			t.Errorf("got %+v", clan)
		}

		pix.follow(pix.post(sw+link.Retag, "tag", "[S/W]")).reads("tag is now [S/W]")
		s.mustRedirect(sw, "/clans/%5BS%2FW%5D")
		s.mustRedirect("/feed.atom?clan=sw", "/feed.atom?clan=%5BS%2FW%5D")
		troll.post(link.FoundClan, "tag", "SW").reads("is taken")
	})
}

func TestInvitationsWaitAndCannotPester(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		pix, miu, shy := s.foundSW(ops.Player), s.signIn("miu", ops.Player), s.signIn("shy", ops.Player)
		miu.post(link.AnswerInvitation, "tag", "SW", "answer", "accept").reads("no longer open")
		pix.post(sw+link.Invite, "name", "nobody").reads("no account named nobody")
		pix.follow(pix.post(sw+link.Invite, "name", "miu")).reads("Open until")
		pix.post(sw+link.Invite, "name", "miu").reads("invited already")
		miu.page(link.Account).reads("SW invites you")
		miu.follow(miu.post(link.AnswerInvitation, "tag", "SW", "answer", "accept")).reads("2 members")
		miu.follow(miu.post(link.LeaveClan)).reads("You are in no clan")
		miu.post(link.AnswerInvitation, "tag", "SW", "answer", "accept").reads("no longer open")

		pix.post(sw+link.Invite, "name", "shy").is(http.StatusSeeOther)
		shy.follow(shy.post(link.AnswerInvitation, "tag", "SW", "answer", "decline")).lacks("invites you")
		pix.post(sw+link.Uninvite, "name", "shy").reads("no longer open")
		pix.post(sw+link.Invite, "name", "shy").reads("shy has declined")

		for i := range ops.MaxOpenInvitations {
			must(0, s.addAccount("p"+strconv.Itoa(i)))
			pix.post(sw+link.Invite, "name", "p"+strconv.Itoa(i)).is(http.StatusSeeOther)
		}
		pix.post(sw+link.Invite, "name", "miu").reads("at most 20 open invitations")
		s.after((ops.InvitationDays + 1) * 24 * time.Hour)
		pix.follow(pix.post(sw+link.Invite, "name", "miu")).lacks("p19")
	})
}

func TestAClanOutlivesItsLeader(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, ctx := serve(t, st), t.Context()
		pix := s.foundSW(ops.Owner, "old", "miu")
		pix.post(link.LeaveClan).reads("must first hand it over")
		s.signIn("pix", ops.Player).post(sw+link.HandOver, "name", "miu").is(http.StatusSeeOther)
		s.page(sw).reads("Led by pix")
		pix.follow(pix.post(sw+link.HandOver, "name", "miu")).reads("Led by miu")
		pix.post(link.LeaveClan).is(http.StatusSeeOther)

		must(s.ops.Ban(ctx, ops.TheOperator(), "miu", ""))
		if s.page(sw).lacks("Led by"); len(must(st.LeaderlessClans(ctx))) != 1 {
			t.Error("a clan whose leader is banned does not wait for an admin")
		}
		must(s.ops.RemoveMember(ctx, ops.TheOperator(), "miu"))
		s.page(sw).reads("Led by old")
	})
}

func TestDisbandedClanKeepsItsMatches(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s, w := serve(t, st, func(cfg *Config) { cfg.OpenRegistration = true }), statstest.New(t, st)
		w.Clan("SW", "a", "b")
		w.Clan("XY", "c", "d")
		match := w.Record(w.TeamGame([]string{"a", "b"}, []string{"c", "d"}))
		must(0, s.ops.Disband(t.Context(), ops.TheOperator(), "SW"))
		s.page(sw).reads("Disbanded", "0 members")
		s.page(link.Clans).lacks(sw)
		if teams := fetch[api.Match](s, link.Match(match)).Teams; *teams[0].Clan != "SW" {
			t.Errorf("the match has %+v", teams)
		}

		pix := s.signIn("pix", ops.Owner)
		pix.post(link.FoundClan, "tag", "SW").reads("is taken")
		pix.follow(pix.post(link.FoundClan, "tag", "new")).reads("You lead clan new")
		pix.post("/clans/new"+link.Disband, "tag", "other").reads("not the clan's tag")
		pix.follow(pix.post("/clans/new"+link.Disband, "tag", "new")).reads("is disbanded")
		s.get("/clans/new").is(http.StatusNotFound)
	})
}
