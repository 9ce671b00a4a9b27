package account

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func TestAuditFindsEditsMadeInSQL(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		ctx, names := t.Context(), make([]string, 2*minAuditBatch+50)
		for i := range names {
			names[i] = fmt.Sprint("p", i+1)
		}
		h.add(names...)
		h.write(func(tx *store.Tx) error {
			return errors.Join(
				tx.SetAdmin(ctx, store.Admin{AccountID: 1, DomainHash: "of p1", PublicKey: someKey.Reveal()}),
				tx.SetAdmin(ctx, store.Admin{AccountID: 2, DomainHash: "of p2", PublicKey: someKey.Reveal()}),
				tx.SetAdmin(ctx, store.Admin{AccountID: 3, DomainHash: "of p3", PublicKey: someKey.Reveal()}))
		})
		rekeyed, _ := h.directory.Lookup("p300")
		before, _ := h.store.CurrentRevision(ctx)

		// The first account, the last, and those on both sides of a batch's end.
		h.exec("DELETE FROM accounts WHERE id IN (1, 201, 202, 450)")
		h.exec("UPDATE accounts SET name = 'Max' WHERE id = 2")
		h.exec("UPDATE accounts SET public_key = '" + auth.GenerateKey().Public().Reveal() + "' WHERE id = 300")
		h.exec("DELETE FROM admin_keys WHERE account_id = 3")
		for range 3 {
			h.must(h.audit.step(ctx))
		}

		for _, name := range []string{"p1", "p2", "p201", "p202", "p450"} {
			if h.logsIn(name) {
				t.Errorf("%s still logs in", name)
			}
		}
		if now, _ := h.directory.ByID(300); now.HadKey(rekeyed.KeyID(), noon) || !h.logsIn("max") || h.directory.Len() != len(names)-4 {
			t.Errorf("an old key holds or a new name does not, among %d accounts", h.directory.Len())
		}
		for hash, want := range map[string]string{"of p1": "", "of p2": "Max", "of p3": ""} {
			if admin, _ := h.directory.AdminByHash(hash); admin.Name != want {
				t.Errorf("the admin key %s is %q's, want %q's", hash, admin.Name, want)
			}
		}
		if a, err := h.store.AccountByName(ctx, "max"); err != nil || a.ID != 2 {
			t.Errorf("commands and pages cannot find the new name: %v", err)
		}

		// Pages follow the revision, which the edits move and an audit that finds nothing does not.
		after, _ := h.store.CurrentRevision(ctx)
		for range 3 {
			h.must(h.audit.step(ctx))
		}
		if idle, _ := h.store.CurrentRevision(ctx); after == before || idle != after {
			t.Errorf("the revision went from %d to %d and then to %d", before, after, idle)
		}
	})
}

func TestAuditWarnsOnceOfANameThatCannotBe(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		h.add("Bill", "pix", "miu")
		h.exec("UPDATE accounts SET name = 'Bi11' WHERE id = 2")
		h.exec("UPDATE accounts SET name = 'm u' WHERE id = 3")
		for range 3 {
			h.must(h.audit.step(t.Context()))
		}
		warnings := h.warnings.String()
		testenv.MustHold(t, warnings, "too like Bill", "no space")
		if strings.Count(warnings, "\n") != 2 || !h.logsIn("bill") {
			t.Errorf("Bill logs in: %v; warnings:\n%s", h.logsIn("bill"), warnings)
		}
	})
}

func TestADeletedNameCanBeRegisteredBeforeTheAudit(t *testing.T) {
	eachHost(t, func(t *testing.T, h *host) {
		h.add("pix")
		h.exec("DELETE FROM accounts")
		h.add("Pix")
		for range 2 {
			if entry, _ := h.directory.Lookup("pix"); entry.ID != 2 {
				t.Errorf("pix is %+v, want the new account with a new id", entry)
			}
			h.must(h.audit.step(t.Context()))
		}
	})
}
