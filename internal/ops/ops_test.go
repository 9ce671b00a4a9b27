package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/history"
	"github.com/sauerworld/sauerworld/internal/mastercfg"
	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// world is a service on a real store, with an actor of each role.
type world struct {
	*Service
	t      *testing.T
	store  *store.Store
	actors map[Role]Actor
}

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func newWorld(t *testing.T, st *store.Store) *world {
	t.Helper()
	w := &world{t: t, store: st, actors: map[Role]Actor{Operator: TheOperator(), Guest: {Role: Guest, Nick: "x"}}}
	w.Service = New(Config{
		Store: st, Log: publiclog.NewWriter(st, slog.New(slog.DiscardHandler)), Registration: Open, Now: func() time.Time { return noon },
		Directory: account.NewDirectory(st, slog.New(slog.DiscardHandler)),
	})
	w.actors[Player] = w.player("pix")
	boss := w.player("boss")
	promotion, err := w.Promote(t.Context(), TheOperator(), "boss")
	w.must(err)
	w.actors[Admin] = Actor{Role: Admin, AccountID: boss.AccountID, Name: "boss", DomainHash: secret.Hash(promotion.Domain)}
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) player(name string) Actor {
	w.t.Helper()
	made, err := w.AddAccount(w.t.Context(), TheOperator(), name, auth.GenerateKey().Public())
	w.must(err)
	return Actor{Role: Player, AccountID: made.AccountID, Name: name, KeyID: made.KeyID}
}

func (w *world) revision() int64 {
	w.t.Helper()
	revision, err := w.store.CurrentRevision(w.t.Context())
	w.must(err)
	return revision
}

func (w *world) lastSentence() string {
	w.t.Helper()
	page, err := w.store.LogPage(w.t.Context(), model.LogFilter{})
	w.must(err)
	return page.Items[0].Sentence()
}

// operations returns every method of Service that takes a context, so that a new one cannot go untested.
func operations() (methods []reflect.Method) {
	for m := range reflect.TypeFor[*Service]().Methods() {
		if m.Type.NumIn() > 1 && m.Type.In(1) == reflect.TypeFor[context.Context]() {
			methods = append(methods, m)
		}
	}
	return methods
}

// refuses runs an operation with well-formed arguments, and reports whether it refused the actor without a write.
func (w *world) refuses(m reflect.Method, actor Actor) bool {
	w.t.Helper()
	file, err := mastercfg.Read(strings.NewReader("adduser filed " + auth.GenerateKey().Public().Reveal()))
	w.must(err)
	matches, err := matchcsv.Read(strings.NewReader("match,time,mode,map,player,frags\n1,2024-03-02,insta,ot,old,9\n1,2024-03-02,insta,ot,older,8\n"), matchcsv.Options{Now: noon})
	w.must(err)
	past := history.Request{File: matches, Settle: func(context.Context) error { return nil }, Progress: func(_, _ int64) {}}
	samples := []any{actor, past, "somebody", auth.GenerateKey().Public(), netip.MustParseAddrPort("192.0.2.1:28785"), file}
	args := []reflect.Value{reflect.ValueOf(w.Service), reflect.ValueOf(w.t.Context())}
	for i := len(args); i < m.Type.NumIn(); i++ {
		arg := reflect.Zero(m.Type.In(i))
		if j := slices.IndexFunc(samples, func(sample any) bool { return reflect.TypeOf(sample) == m.Type.In(i) }); j >= 0 {
			arg = reflect.ValueOf(samples[j])
		}
		args = append(args, arg)
	}
	before, results := w.revision(), m.Func.Call(args)
	err, _ = reflect.TypeAssert[error](results[len(results)-1])
	refusal, ok := errors.AsType[*RefusalError](err)
	return ok && refusal.Reason == NotAllowed && model.CodeOf(err) == model.Forbidden && w.revision() == before
}

func TestWhoMayDoWhat(t *testing.T) {
	const staff, mods = Admin | Operator, Staff | Operator
	allowed := map[string]Role{
		"Register": Visitors, "ReplaceKey": Visitors,
		"CheckInvitation": Player | Admin, "JoinClan": Player | Admin, "LeaveClan": Player | Admin, "AddServer": Player | staff,
		"PrepareName": staff, "AddAccount": staff, "ResetKey": staff,
		"AddClan": staff, "AddMember": staff, "RemoveMember": staff, "SetRanked": staff, "VoidMatch": staff, "Recompute": staff,
		"EditSite": staff, "CheckRegistration": Visitors,
		"MakeSignInCode": Members, "MakeSignInCodeFor": Operator,
		"OwnAccount": Members, "OwnData": Members, "FoundClan": Members, "WithdrawClanRequest": Members, "AnswerInvitation": Members,
		"Rename": Owner, "NameKey": Owner, "AddKey": Owner, "RemoveKey": Owner, "RenewRecoveryCode": Owner, "Erase": Owner,
		"LedClan": Members | Operator, "EditClan": Members | Operator, "RetagClan": Members | Operator, "Dismiss": Members | Operator,
		"Invite": Members | Operator, "WithdrawInvitation": Members | Operator, "HandOver": Owner | staff, "Disband": Owner | staff,
		"GiveRecoveryCode": staff, "EraseAccount": staff, "NameLeader": staff, "ClanRequests": staff, "ApproveClan": staff, "RefuseClan": staff,
		"Ban": mods, "BanFor": mods, "Unban": mods, "Kick": mods, "Mute": mods, "Visitors": mods, "Waiting": mods, "CloseComplaint": mods,
		"HideEntry": mods, "ShowEntry": mods, "HideName": mods, "ShowName": mods, "HideMatch": mods, "ShowMatch": mods, "Hidden": mods,
		"BanServer": mods, "UnbanServer": mods, "BanCheater": staff, "UnvoidMatch": staff, "MergeAccounts": staff,
		"DeclineRank": staff, "DisownServer": staff, "JoinServers": staff,
		"Complain": Members, "ServerStanding": Members, "AskForRank": Members,
		"AskOwnerCode": Owner, "ClaimServer": Owner, "ReplaceServerKey": Owner, "ReleaseServer": Owner,
		"MakeModerator": Operator, "MakeOrganiser": Operator, "Promote": Operator, "Demote": Operator, "Import": Operator,
		"ImportMatches": Operator, "Imports": Operator, "TakeBackImport": Operator,
		"Webhooks": staff, "AddWebhook": staff, "SetWebhookTopics": staff, "TestWebhook": staff, "RemoveWebhook": staff,
		"Challenge": Members | Operator, "AnswerChallenge": Members | Operator,
	}
	if len(operations()) != len(allowed) {
		t.Errorf("%d operations, and rights for %d", len(operations()), len(allowed))
	}
	for _, m := range operations() {
		w := newWorld(t, storetest.SQLite(t)) // or one operation's outcome would change the next one's
		roleless := w.actors[Admin]
		roleless.Role = 0
		for role, actor := range w.actors {
			if got, want := !w.refuses(m, actor), allowed[m.Name]&role != 0; got != want {
				t.Errorf("%s allows role %04b: %v", m.Name, role, got)
			}
		}
		for _, nobody := range []Actor{{}, roleless, {Role: Visitors | Operator}} {
			if !w.refuses(m, nobody) {
				t.Errorf("%s allows %+v", m.Name, nobody)
			}
		}
	}
}

func TestAKeyThatHasEndedAllowsNothing(t *testing.T) {
	for name, end := range map[string]func(context.Context, *world) error{
		"banned": func(ctx context.Context, w *world) error {
			_, player := w.Ban(ctx, TheOperator(), "pix", "")
			_, admin := w.Ban(ctx, TheOperator(), "boss", "")
			return errors.Join(player, admin)
		},
		"replaced": func(ctx context.Context, w *world) error {
			_, player := w.ResetKey(ctx, TheOperator(), "pix")
			_, admin := w.Promote(ctx, TheOperator(), "boss")
			return errors.Join(player, admin)
		},
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Each(t, func(t *testing.T, st *store.Store) {
				w := newWorld(t, st)
				w.must(end(t.Context(), w))
				unproved := []Actor{{Role: Player, AccountID: 1}, {Role: Admin, AccountID: 2}, {Role: Admin}}
				for _, m := range operations() {
					for _, actor := range append(unproved, w.actors[Player], w.actors[Admin]) {
						if openToGuests := m.Name == "Register" || m.Name == "CheckRegistration" || m.Name == "ReplaceKey"; !openToGuests && !w.refuses(m, actor) {
							t.Errorf("%s allows %+v", m.Name, actor)
						}
					}
				}
			})
		})
	}
}

func TestAChangeAndItsEntryCommitTogether(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		w := newWorld(t, st)
		_, err := w.changeAccount(t.Context(), TheOperator(), ToManageAccounts, "pix", func(tx *store.Tx, a model.Account) (model.LogEntry, error) {
			return about(a, "no such event"), tx.SetBanned(t.Context(), a.ID, true, noon)
		})
		if pix, _ := st.AccountByName(t.Context(), "pix"); err == nil || pix.Banned {
			t.Errorf("a change is stored without its entry (%v)", err)
		}
	})
}

func TestImportIsAllOrNothingAndRepeatable(t *testing.T) {
	keyA, keyB := auth.GenerateKey().Public().Reveal(), auth.GenerateKey().Public().Reveal()
	const clean = "adduser ann KEYA\nadduser \"q?a#z/\" KEYB\n"
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		w := newWorld(t, st)
		check := func(text string, want Imported, wantError string) {
			t.Helper()
			file, err := mastercfg.Read(strings.NewReader(strings.NewReplacer("KEYA", keyA, "KEYB", keyB).Replace(text)))
			w.must(err)
			if got, err := w.Import(t.Context(), TheOperator(), file); got != want || !strings.Contains(fmt.Sprint(err), cmp.Or(wantError, "<nil>")) {
				t.Errorf("%q gave %+v, %v", text, got, err)
			}
		}
		check(clean, Imported{Added: 2}, "")
		check(clean, Imported{Known: 2}, "")
		check("adduser Solo KEYA\nadduser ANN KEYB", Imported{}, "line 2: ann has an account with another key")
		check("adduser Solo KEYA\nadduser S0lo KEYB", Imported{}, "line 2: S0lo is too like Solo on line 1")
		if got := w.lastSentence(); got != "The operator imported 2 accounts from a master.cfg." {
			t.Errorf("the last entry is %q", got)
		}

		// One person may have two names for one key.
		check(clean+"adduser Solo KEYA", Imported{Added: 1, Known: 2}, "")
		if held, err := st.Credentials(t.Context(), "solo"); err != nil || held.PublicKey != keyA {
			t.Errorf("Solo is %+v, %v", held.Account, err)
		}
		// An imported account has no recovery code, and giving none does not match that.
		_, err := w.ReplaceKey(t.Context(), w.actors[Guest], Offer{Name: "ann"})
		testenv.MustHold(t, fmt.Sprint(err), "code is wrong")
	})
}

func BenchmarkImportHundredThousand(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "adduser player%d %s\n", i, auth.GenerateKey().Public().Reveal())
	}
	for b.Loop() {
		file, err := mastercfg.Read(strings.NewReader(text.String()))
		if err != nil {
			b.Fatal(err)
		}
		st := storetest.SQLite(b)
		if _, err := New(Config{Store: st, Log: publiclog.NewWriter(st, slog.Default()), Now: time.Now}).Import(b.Context(), TheOperator(), file); err != nil {
			b.Fatal(err)
		}
	}
}
