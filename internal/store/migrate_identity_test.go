package store

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

// oldSentences has each sentence that schema 4's writers made, as "kind|actor|text". In it, pix is
// account 1, miu is account 2 and SW is clan 1. Names that a rename must not touch are in capitals.
var oldSentences = []string{
	"account|pix|registered.", "account|pix|registered by gauth.", "account|pix|registered a prepared name.",
	"account|pix|set a new key with a recovery code.", "account|pix|reset the key of miu.", "account|The operator|added the account miu.",
	"account|pix|prepared the name KIM, for whoever brings its claim code.", "account|pix|prepared the name KIM for visitor MIU.",
	"account|The operator|imported 1 account from a master.cfg.",
	"clan|pix|made the clan SW.", "clan|pix|made the clan SW (Säuer (Welt)).", "clan|pix|founded clan SW.", "clan|pix|added miu to clan SW.",
	"clan|pix|removed miu from clan SW.", "clan|pix|left clan SW.", "clan|pix|invited miu to clan SW.", "clan|pix|joined clan SW, invited by miu.",
	"clan|pix|confirmed the invitation of miu to clan SW.", "clan|pix|confirmed the invitation of pix to clan SW.",
	"clan|pix|declined the invitation of miu to clan SW.", "clan|pix|declined the invitation of pix to clan SW.",
	"clan|pix|left, which voided the invitation of miu to clan SW.", "clan|pix|left, which voided the invitation of pix to clan SW.",
	"admin|The operator|made miu an admin, with a new admin key.", "admin|The operator|made KIM an admin, with a new admin key.",
	"admin|The operator|ended the admin power of miu.", "admin|pix|banned miu.", `admin|pix|banned miu: {target} "MIU" \ <b> ?.`,
	"admin|KIM|lifted the ban on miu.", "admin|pix|voided match 1234.",
	"server|pix|asked for server 7 to be checked and listed.", "server|pix|ranked server 7.", "server|pix|unranked server 7.",
	"server|pix|ranked server 7, Frag (EU).", "server|The master|ranked server 7 (a), b), which is at a trusted address.",
	"server|The master|listed server 7.", "server|The master|listed server 7 (x) after a login, as the canary could not join.",
	"server|The master|refused server 7, which takes us for the official master.", "server|The master|unlisted server 7 (x), which has gone silent.",
	"server|The master|unlisted server 7, which is no longer seen to use our auth.",
	"auth|pix|logged in to the lobby.", "auth|pix|passed the key test, under the nickname PIX.", "auth|Visitor PIX|failed the key test as PIX.",
	"auth|pix|passed gauth as .", "auth|pix|failed gauth as PIX.", "auth|pix|passed the admin key test.", "auth|pix|failed the admin key test.",
	"visit|Visitor ж|joined the lobby.", "visit|pix|left the lobby.", "visit|pix|took the nickname a.b..",
	"visit|The lobby|was over its limits, and left 603 events out of this log.",
	`chat|pix|said: ["a"] 🙂`, `command|pix|ran "stats "x".".`, `command|pix|tried "help", and left before it was done.`,
	`command|pix|tried "x" and was refused: y" and was refused: there is no command x.`,
}

// strangeSentences fit no event, and must be kept as they are.
var strangeSentences = []string{"server|The master|listed server 7 ().", "server|pix|ranked server 007.", "admin|pix|", "chat|pix|[1]"}

// oldDatabase is a database of schema 4.
type oldDatabase struct {
	engine
	t        *testing.T
	location string
	// sentences are those of its log, oldest first.
	sentences []string
}

func eachOldDatabase(t *testing.T, test func(*testing.T, *oldDatabase)) {
	t.Helper()
	testenv.EachDB(t, func(t *testing.T, location string) {
		e, err := connect(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = e.close() })
		db := &oldDatabase{engine: e, t: t, location: location}
		db.must(migrateTo(t.Context(), e, 4))
		db.exec("INSERT INTO accounts VALUES (1, 'pix', 'pix', 'pix', '+1', '', 0, 0, 1, 0, 1), (2, 'miu', 'miu', 'miu', '+2', '', 0, 0, 0, 0, 1)")
		db.exec("INSERT INTO clans VALUES (1, 'SW', 'sw', 'sw', '', 0)")
		test(t, db)
	})
}

func (db *oldDatabase) must(err error) {
	db.t.Helper()
	if err != nil {
		db.t.Fatal(err)
	}
}

func (db *oldDatabase) exec(statement string, args ...any) {
	db.t.Helper()
	_, err := db.writer.ExecContext(db.t.Context(), statement, args...)
	db.must(err)
}

// log writes entries as schema 4 did. An entry's time is its id.
func (db *oldDatabase) log(lines ...string) {
	db.t.Helper()
	ids := map[string]int{"pix": 1, "miu": 2, "SW": 1}
	var values []any
	for _, line := range lines {
		kind, rest, _ := strings.Cut(line, "|")
		actor, text, _ := strings.Cut(rest, "|")
		target, clan := regexp.MustCompile(`miu|KIM`).FindString(text), regexp.MustCompile(`SW`).FindString(text)
		db.sentences = append(db.sentences, actor+" "+text)
		values = append(values, len(db.sentences), len(db.sentences), kind, actor, ids[actor], text, target, ids[target], clan, ids[clan])
	}
	db.exec("INSERT INTO log_entries VALUES "+strings.Repeat(",(?,?,?,?,?,?,?,?,?,?)", len(lines))[1:], values...)
}

func (db *oldDatabase) open() *Store {
	db.t.Helper()
	st, err := Open(db.t.Context(), db.location)
	db.must(err)
	db.t.Cleanup(func() { _ = st.Close() })
	return st
}

// checkLog compares each entry with the sentence that it had, after the replacements, and returns the entries.
func (db *oldDatabase) checkLog(st *Store, oldnew ...string) (entries []model.LogEntry) {
	db.t.Helper()
	for i, sentence := range db.sentences {
		e, err := st.LogEntry(db.t.Context(), int64(i+1))
		if want := strings.NewReplacer(oldnew...).Replace(sentence); err != nil || e.Sentence() != want || e.At.Unix() != e.ID {
			db.t.Fatalf("entry %d is %q at %d, want %q (%v)", i+1, e.Sentence(), e.At.Unix(), want, err)
		}
		entries = append(entries, e)
	}
	return entries
}

func TestOldSentencesStayExactAndFollowARename(t *testing.T) {
	eachOldDatabase(t, func(t *testing.T, db *oldDatabase) {
		lines := slices.Concat(oldSentences, strangeSentences)
		db.log(lines...)
		st := db.open()
		for i, e := range db.checkLog(st) {
			if (e.Event == model.EventVerbatim) != (i >= len(oldSentences)) || !strings.HasPrefix(lines[i], string(e.Kind)+"|") {
				t.Errorf("%s has become the event %s, of the kind %s", lines[i], e.Event, e.Kind)
			}
		}
		db.exec("UPDATE accounts SET name = CASE id WHEN 1 THEN 'Max' ELSE 'Eve' END")
		db.exec("UPDATE clans SET tag = 'RB'")
		db.checkLog(st, "pix", "Max", "miu", "Eve", "SW", "RB")
	})
}

// Schema 4 gave the id of a deleted account to the next one.
func TestOldSentencesDoNotPassToTheHeirOfAnID(t *testing.T) {
	eachOldDatabase(t, func(t *testing.T, db *oldDatabase) {
		db.log("clan|pix|added miu to clan SW.")
		db.exec("UPDATE accounts SET name = 'heir' WHERE id = 2")
		db.exec("DELETE FROM clans")
		if e := db.checkLog(db.open())[0]; e.ActorID != 1 || e.TargetID != 0 || e.ClanID != 0 {
			t.Errorf("the entry links to %+v", e)
		}
	})
}

func TestAnInterruptedLogMigrationIsFinishedByTwoNodes(t *testing.T) {
	eachOldDatabase(t, func(t *testing.T, db *oldDatabase) {
		for len(db.sentences) < 3*logMigrationBatch {
			db.log(oldSentences...)
		}
		// These two entries differ in this index only until their actors' names are dropped, which stops the last batch.
		db.log("visit|pix|left the lobby.", "visit|miu|left the lobby.")
		last := len(db.sentences)
		db.exec("UPDATE log_entries SET logged_at = 0 WHERE id >= ?", last-1)
		db.exec("CREATE UNIQUE INDEX obstacle ON log_entries (logged_at, actor)")
		if _, err := Open(t.Context(), db.location); err == nil {
			t.Fatal("the migration was not interrupted")
		}
		if db.dialect == dialectMySQL {
			var done int
			db.must(db.reader.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM log_entries WHERE event != ''").Scan(&done))
			if done != 3*logMigrationBatch {
				t.Errorf("%d entries were committed, want three batches", done)
			}
		}
		db.exec("UPDATE log_entries SET logged_at = id")

		var nodes errgroup.Group
		for range 2 {
			nodes.Go(func() error {
				st, err := Open(t.Context(), db.location)
				if err != nil {
					return err
				}
				return st.Close()
			})
		}
		db.must(nodes.Wait())
		db.checkLog(db.open())
	})
}

func TestOldAdminsAreKeyedByAccount(t *testing.T) {
	eachOldDatabase(t, func(t *testing.T, db *oldDatabase) {
		db.exec("INSERT INTO admins VALUES ('miu', 'MIU', 'hash1', '+3'), ('kim', 'Kim', 'hash2', '+4')")
		ctx, st := t.Context(), db.open()
		want := []Admin{{AccountID: 2, Name: "miu", DomainHash: "hash1", PublicKey: "+3"}, {Name: "Kim", DomainHash: "hash2", PublicKey: "+4"}}
		check := func() {
			t.Helper()
			if got, err := st.Admins(ctx); err != nil || !cmp.Equal(got, want) {
				t.Errorf("admins: %+v, %v; want %+v", got, err, want)
			}
		}
		check()

		// A stranger takes the old name of the one admin, and the other registers.
		name := func(text string) model.Name { return model.Name{Display: text, Key: text, Skeleton: text} }
		db.must(st.Write(ctx, func(tx *Tx) error {
			renamed := tx.SetName(ctx, 2, name("eve"))
			_, added := tx.AddAccounts(ctx, NewAccount{Name: name("miu")}, NewAccount{Name: name("kim")})
			return errors.Join(renamed, added)
		}))
		want[0].Name, want[1].Name, want[1].AccountID = "eve", "kim", 4
		check()
	})
}
