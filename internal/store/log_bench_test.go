package store_test

import (
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
)

// fillLog writes a million entries, nearly all chat, a twentieth of them by account 1.
// The only one about a clan is the oldest.
func fillLog(b *testing.B, st *store.Store) {
	b.Helper()
	entries := make([]model.LogEntry, 10_000)
	addAccounts(b, st, len(entries))
	for batch := range 100 {
		for i := range entries {
			entries[i] = model.LogEntry{Event: model.EventSaid, ActorID: int64(i), Params: []string{"anyone up for a duel?"}}
			if i%20 == 0 {
				entries[i].ActorID = 1
			}
		}
		if batch == 0 {
			entries[0] = model.LogEntry{Event: model.EventMemberAdded, TargetID: 1, ClanID: 1}
		}
		if err := st.Write(b.Context(), func(tx *store.Tx) error { return tx.Log(b.Context(), entries...) }); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLogPage(b *testing.B) {
	for database, newDatabase := range benchDatabases {
		b.Run(database, func(b *testing.B) {
			st := storetest.Open(b, newDatabase(b))
			fillLog(b, st)
			for name, filter := range map[string]model.LogFilter{
				"newest":                 {},
				"deep":                   {Paging: model.Paging{Cursor: "500"}},
				"rare kind":              {Kind: model.LogClan},
				"common kind, deep":      {Kind: model.LogChat, Paging: model.Paging{Cursor: "500"}},
				"clan":                   {ClanID: 1},
				"busy player":            {AccountID: 1},
				"busy player, rare kind": {AccountID: 1, Kind: model.LogClan},
			} {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						if page, err := st.LogPage(b.Context(), filter); err != nil || len(page.Items) == 0 {
							b.Fatal(page, err)
						}
					}
				})
			}
		})
	}
}
