package portal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/command"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/presence"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// person is one kind of actor, in the lobby and on the portal.
type person struct {
	*presence.Session
	kind  string
	site  *site
	lobby *command.Lobby
	web   visitor
	told  []string
}

func (*person) ClientNum() int                                      { return 0 }
func (*person) Addr() netip.Addr                                    { return netip.MustParseAddr("127.0.0.1") }
func (*person) Prove(context.Context, string, auth.PublicKey) error { return errors.ErrUnsupported }
func (p *person) Tell(line string)                                  { p.told = append(p.told, line) }

func (p *person) types(line string) string {
	p.told = nil
	p.lobby.Run(p.site.tb.Context(), p.Session, line)
	return strings.Join(p.told, "\n")
}

// enterPortal takes the person from the lobby to the portal, as far as their proof reaches.
func (p *person) enterPortal() {
	if p.web = p.site.browser(); p.kind == "guest" {
		p.web.post(link.Login, "code", p.site.code("bystander", ops.Player)).is(http.StatusOK) // for a token
		return
	}
	p.web.enter(regexp.MustCompile(`code: (\S+)`).FindStringSubmatch(p.types("login"))[1])
	if p.kind == "owner" {
		p.site.giveRecoveryCode("the_owner")
		p.web.post(link.Unlock, "code", recoveryCode).is(http.StatusSeeOther)
	}
}

// cast returns a person of each kind. The player is a dishonest server that has relayed the login of
// its best victim: it has passed the everyday key of an admin who leads the clan SW.
func cast(s *site) (people []*person) {
	ctx, operator := s.tb.Context(), ops.TheOperator()
	room := presence.NewRoom(presence.Config{Directory: s.accounts, Log: publiclog.NewWriter(s.store, s.cfg.Logger), Trust: loopback, Now: time.Now})
	lobby := command.NewLobby(command.LobbyConfig{Ops: s.ops, Room: room, Directory: s.accounts, Store: s.store, Site: s.cfg.Site, Logger: s.cfg.Logger})
	for _, kind := range []string{"guest", "player", "owner", "organiser", "moderator", "admin"} {
		p, name := &person{kind: kind, site: s, lobby: lobby}, "the_"+kind
		if p.Session = room.Enter(p, name); kind != "guest" {
			must(s.ops.AddAccount(ctx, operator, name, auth.GenerateKey().Public()))
			p.KeyPassed(name)
		}
		switch kind {
		case "player":
			must(s.ops.Promote(ctx, operator, name))
			must(s.ops.AddClan(ctx, operator, "SW", ""))
			must(s.ops.AddMember(ctx, operator, "SW", name))
			_, _ = s.ops.NameLeader(ctx, operator, name) // The first member may lead already.
		case "organiser":
			key, _ := s.accounts.Admin(must(s.ops.MakeOrganiser(ctx, operator, name)).Domain)
			p.AdminPassed(key)
		case "moderator":
			key, _ := s.accounts.Admin(must(s.ops.MakeModerator(ctx, operator, name)).Domain)
			p.AdminPassed(key)
		case "admin":
			key, _ := s.accounts.Admin(must(s.ops.Promote(ctx, operator, name)).Domain)
			p.AdminPassed(key)
		}
		p.enterPortal()
		people = append(people, p)
	}
	return people
}

// routesOf asks the router, so that a route which bypasses the guarded table is found too.
func routesOf(s *site, methods ...string) (paths []string) {
	for _, route := range s.app.GetRoutes(true) {
		if slices.Contains(methods, route.Method) {
			paths = append(paths, route.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

var fillIn = strings.NewReplacer(":tag", "SW", ":id", "1", ":name", "the_player", ":other", "the_owner", ":key", "w1-1", ":file", "site.css").Replace

func (s *site) revision() int64 { return must(s.store.CurrentRevision(s.tb.Context())) }

func sameNames(t *testing.T, what string, got []string, table map[string][]string) {
	t.Helper()
	for _, name := range got {
		if _, listed := table[name]; !listed {
			t.Errorf("the table of rights lacks the %s %s", what, name)
		}
	}
	for name := range table {
		if !slices.Contains(got, name) {
			t.Errorf("there is no %s %s", what, name)
		}
	}
}

// stoppedByGuard reports whether a reply sends the visitor to prove more, or says that they never can.
func stoppedByGuard(r reply) bool {
	to, _, _ := strings.Cut(r.header.Get("Location"), "?")
	return to == link.Login || to == link.Unlock ||
		r.status == http.StatusForbidden && (strings.Contains(r.body, "This is for the staff") || strings.Contains(r.body, "Your role does not allow"))
}

func TestRights(t *testing.T) {
	s := serve(t, storetest.SQLite(t)) // with no service in the background, so that every write is a request's
	table, people := readRights(), cast(s)
	writing := slices.DeleteFunc(routesOf(s, "POST", "PUT", "PATCH", "DELETE"), func(path string) bool { return slices.Contains(table.reads, path) })
	guardedPaths := slices.Clone(writing)
	for _, g := range s.guardedRoutes() {
		guardedPaths = append(guardedPaths, g.path)
	}
	sameNames(t, "route", guardedPaths, table.routes)

	t.Run("no route writes on GET", func(t *testing.T) {
		before := s.revision()
		for _, p := range people {
			for _, path := range guardedPaths {
				p.web.as(t).get(fillIn(path) + "?confirmed=yes&id=all&name=the_owner&tag=SW&token=" + p.web.cookie(tokenCookie))
			}
			for _, path := range table.reads {
				p.web.as(t).post(path, "name", "pix", "code", recoveryCode)
			}
		}
		if s.revision() != before {
			t.Error("something was written")
		}
	})
	t.Run("nor without its token", func(t *testing.T) { checkTokens(t, s, people, writing) })
	t.Run("routes", func(t *testing.T) { checkRoutes(t, s, people, table, writing) })
	t.Run("commands", func(t *testing.T) { checkCommands(t, s, people, table) })
}

func checkTokens(t *testing.T, s *site, people []*person, writing []string) {
	t.Helper()
	before := s.revision()
	for i, p := range people {
		own, anothers := p.web.cookie(tokenCookie), people[(i+1)%len(people)].web.cookie(tokenCookie)
		for _, path := range writing {
			for _, c := range [][3]string{{"", "Accept", "*/*"}, {anothers, "Accept", "*/*"}, {own, "Sec-Fetch-Site", "same-site"}, {own, "Origin", "http://127.0.0.1:1"}} {
				req := p.web.formRequest(fillIn(path), templates.TokenField, c[0])
				req.Header.Set(c[1], c[2])
				if r := p.web.as(t).send(req); r.status != http.StatusForbidden || !strings.Contains(r.body, "came from another site") {
					t.Errorf("%s as %s with %q: status %d", path, p.kind, c, r.status)
				}
			}
		}
	}
	if s.revision() != before {
		t.Error("something was written")
	}
}

func checkRoutes(t *testing.T, s *site, people []*person, table rightsTable, writing []string) {
	t.Helper()
	pages := routesOf(s, "GET")
	for _, path := range slices.Sorted(maps.Keys(table.routes)) {
		for _, p := range people {
			before, may := s.revision(), slices.Contains(table.routes[path], p.kind)
			var replies []reply
			if slices.Contains(pages, path) {
				replies = append(replies, p.web.as(t).get(fillIn(path)))
			}
			if slices.Contains(writing, path) {
				replies = append(replies, p.web.as(t).post(fillIn(path)))
			}
			for _, r := range replies {
				if stoppedByGuard(r) == may || r.status >= http.StatusInternalServerError || !may && s.revision() != before {
					t.Errorf("%s as %s, who may: %v: status %d, %d writes", path, p.kind, may, r.status, s.revision()-before)
				}
			}
			if s.revision() != before {
				p.enterPortal() // What they did may have ended their sign-in.
			}
		}
	}
}

func checkCommands(t *testing.T, s *site, people []*person, table rightsTable) {
	t.Helper()
	// Each command is in the help of the shell or of someone in the lobby.
	var names []string
	for pair := range slices.Chunk(command.ShellHelp(), 2) {
		names = append(names, strings.Fields(pair[0])[0])
	}
	for _, p := range people {
		for _, list := range regexp.MustCompile(`(?m)^(?:commands|as an? \w+): (.*)`).FindAllStringSubmatch(p.types("help"), -1) {
			names = append(names, strings.Split(list[1], ", ")...)
		}
	}
	sameNames(t, "command", names, table.commands)

	refusal := regexp.MustCompile(`is for admins|needs an account|works only|does not work in the lobby`)
	runners := map[string]func(string) string{"shell": func(line string) string {
		_, err := command.Shell{Ops: s.ops}.Run(t.Context(), strings.Fields(line), func(string) {})
		return fmt.Sprint(err)
	}}
	for _, p := range people {
		runners[p.kind] = p.types
	}
	for name, who := range table.commands {
		for kind, run := range runners {
			before, may := s.revision(), slices.Contains(who, kind)
			reply := run(name + " % % % %")
			if refusal.MatchString(reply) == may || !may && s.revision() != before || strings.Contains(reply, "internal error") {
				t.Errorf("%s as %s, who may: %v: %s", name, kind, may, reply)
			}
		}
	}
}
