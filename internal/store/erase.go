package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// erasedWithAccount lists the tables whose rows are an account's own, and go when it is erased.
var erasedWithAccount = []string{
	"account_names", "admin_keys", "clan_invitations", "clan_requests", "sign_ins", "sign_in_codes",
	"ban_ends", "server_owners", "owner_codes", "lobby_visitors", "tournament_players", "unclaimed_accounts", "game_wishes",
}

// Nicknames returns the folded nicknames that an account has had in matches and in the lobby, the most used first.
func (q Queries) Nicknames(ctx context.Context, accountID int64) ([]string, error) {
	var (
		nick, params string
		event        model.LogEvent
		count        int64
	)
	uses := map[string]int64{}
	ids, err := q.withMerged(ctx, accountID)
	if err != nil {
		return nil, err
	}
	err = q.each(ctx, "SELECT nick, COUNT(*) FROM match_players WHERE account_id"+in(ids)+" GROUP BY nick",
		[]any{&nick, &count}, func() error { uses[model.FoldName(nick)] += count; return nil })
	if err != nil {
		return nil, err
	}
	err = q.each(ctx, fmt.Sprintf("SELECT event, params, COUNT(*) FROM log_entries WHERE actor_id = %d AND kind IN ('%s', '%s', '%s') GROUP BY event, params",
		accountID, model.LogAccount, model.LogAuth, model.LogVisit), []any{&event, &params, &count}, func() error {
		if texts := decodeParams(params); event.NamesActor() && len(texts) > 0 {
			uses[model.FoldName(texts[0])] += count
		}
		return nil
	})
	delete(uses, "")
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(a, b)) }), err
}

// NamesOfOthers returns those of the folded names that lead to another account than this one.
func (q Queries) NamesOfOthers(ctx context.Context, accountID int64, names []string) (taken []string, err error) {
	const atOnce = 500
	for batch := range slices.Chunk(names, atOnce) {
		var more []string
		err := q.db(ctx).Raw("SELECT name_key FROM accounts WHERE name_key IN ? AND id != ? UNION ALL "+
			"SELECT name_key FROM account_names WHERE name_key IN ? AND account_id != ?", batch, accountID, batch, accountID).Scan(&more).Error
		if err != nil {
			return nil, failed(err)
		}
		taken = append(taken, more...)
	}
	return taken, nil
}

// Erase deletes an account and ends its keys. Its matches and log entries keep its id, so no figure changes.
// The names can never be taken again. [Store.FinishErasures] then takes the words out of the log and the matches.
func (tx *Tx) Erase(ctx context.Context, e model.Erasure, names []model.Name) error {
	var words []byte
	if e.Pending() {
		words, _ = json.Marshal(e) //nolint:errchkjson // Strings always encode.
	}
	if err := tx.eraseFromTournaments(ctx, e); err != nil {
		return err
	}
	if err := tx.WithdrawNotices(ctx, model.MentionAccount(e.AccountID)); err != nil {
		return err
	}
	if err := tx.removeKeys(ctx, e.AccountID, e.At); err != nil {
		return err
	}
	if err := tx.execAll(ctx, statement(tx.dialect.insertOnce()+"secrets (name, secret) VALUES (?, ?)", erasedSalt, rand.Text())); err != nil {
		return err
	}
	salt, err := tx.erasedSalt(ctx)
	if err != nil {
		return err
	}
	statements := []sqlStatement{
		statement("DELETE FROM accounts WHERE id = ?", e.AccountID),
		statement("INSERT INTO erasures (account_id, erased_at, revision, words, log_done, match_done) VALUES (?, ?, ?, ?, 0, 0)",
			e.AccountID, e.At.Unix(), tx.revision, string(words)),
	}
	for _, table := range erasedWithAccount {
		statements = append(statements, statement("DELETE FROM "+table+" WHERE account_id = ?", e.AccountID))
	}
	for _, name := range names {
		for _, digest := range nameDigests(salt, name) {
			statements = append(statements, statement(tx.dialect.insertOnce()+"erased_names (digest) VALUES (?)", digest))
		}
	}
	if err := tx.execAll(ctx, statements...); err != nil {
		return err
	}
	if err := tx.eraseFromClans(ctx, e); err != nil {
		return err
	}
	if err := tx.eraseFromModeration(ctx, e); err != nil {
		return err
	}
	return tx.eraseFromBoards(ctx, e)
}

// erasedSalt names the secret under which erased names are digested.
const erasedSalt = "erased_names"

func (q Queries) erasedSalt(ctx context.Context) (salt string, err error) {
	return salt, failed(q.db(ctx).Raw("SELECT secret FROM secrets WHERE name = ?", erasedSalt).Scan(&salt).Error)
}

// nameDigests returns what is kept of an erased name: enough to know it and its look-alikes again.
func nameDigests(salt string, name model.Name) []string {
	digest := func(text string) string {
		mac := hmac.New(sha256.New, []byte(salt))
		mac.Write([]byte(text))
		return hex.EncodeToString(mac.Sum(nil))
	}
	return []string{digest("key " + name.Key), digest("skeleton " + name.Skeleton)}
}

// ErasedNames returns a test of whether a name is, or looks like, one of an erased account.
func (q Queries) ErasedNames(ctx context.Context) (func(model.Name) bool, error) {
	salt, err := q.erasedSalt(ctx)
	var digest string
	erased := map[string]bool{}
	if err == nil && salt != "" {
		err = q.each(ctx, "SELECT digest FROM erased_names", []any{&digest}, func() error { erased[digest] = true; return nil })
	}
	return func(name model.Name) bool {
		return salt != "" && slices.ContainsFunc(nameDigests(salt, name), func(digest string) bool { return erased[digest] })
	}, err
}

// NameErased is the test of [Queries.ErasedNames] for one name.
func (q Queries) NameErased(ctx context.Context, name model.Name) (bool, error) {
	salt, err := q.erasedSalt(ctx)
	if err != nil || salt == "" {
		return false, err
	}
	count, err := q.number(ctx, "SELECT COUNT(*) FROM erased_names WHERE digest IN ?", nameDigests(salt, name))
	return count > 0, err
}

// ErasuresAfter returns the erasures that were made or finished after a revision.
func (q Queries) ErasuresAfter(ctx context.Context, revision int64) ([]model.Erasure, error) {
	return q.erasures(ctx, fmt.Sprint("revision > ", revision))
}

func (q Queries) erasures(ctx context.Context, condition string) (erasures []model.Erasure, err error) {
	var (
		id, at int64
		words  string
	)
	err = q.each(ctx, "SELECT account_id, erased_at, words FROM erasures WHERE "+condition, []any{&id, &at, &words}, func() error {
		e := model.Erasure{AccountID: id, At: model.UnixTime(at)}
		if words != "" {
			if err := json.Unmarshal([]byte(words), &e); err != nil {
				return fmt.Errorf("read the erasure of account %d: %w", id, err)
			}
		}
		erasures = append(erasures, e)
		return nil
	})
	return erasures, err
}

// eraseFromClans takes the words out of what clans say of themselves.
func (tx *Tx) eraseFromClans(ctx context.Context, e model.Erasure) error {
	clans, _, err := tx.ChangedClans(ctx, -1)
	for _, clan := range clans {
		texts := model.ClanTexts{Title: clip(e.Text(clan.Title), model.MaxClanTitle), About: clip(e.Text(clan.About), model.MaxClanAbout)}
		if e.Text(clan.Link) == clan.Link {
			texts.Link = clan.Link
		}
		if err == nil && texts != clan.Texts() {
			err = tx.SetClanTexts(ctx, clan.ID, texts)
		}
	}
	return err
}

func clip(text string, characters int) string {
	letters := []rune(text)
	return string(letters[:min(len(letters), characters)])
}

// eraseFromBoards takes the words out of the last scoreboard that is kept of each server.
func (tx *Tx) eraseFromBoards(ctx context.Context, e model.Erasure) error {
	servers, _, err := tx.ServersSince(ctx, -1)
	if err != nil {
		return err
	}
	var statements []sqlStatement
	for _, server := range servers {
		if server.Live == nil || !slices.ContainsFunc(server.Live.Players, func(p model.BoardPlayer) bool { return e.Nick(p.Nick) != p.Nick }) {
			continue
		}
		for i, p := range server.Live.Players {
			server.Live.Players[i].Nick = e.Nick(p.Nick)
		}
		live, err := json.Marshal(server.Live)
		if err != nil {
			return fmt.Errorf("encode a scoreboard: %w", err)
		}
		statements = append(statements, statement("UPDATE servers SET live = ?, revision = ? WHERE id = ?", live, tx.revision, server.ID))
	}
	return tx.execAll(ctx, statements...)
}
