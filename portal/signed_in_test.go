package portal

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// recoveryCode is that of every account which signIn has made an owner.
const recoveryCode = "0123-4567-89ab-cdef-0123"

// browser returns a new visitor who keeps cookies.
func (s *site) browser() visitor {
	v, client := s.visitor, *s.client
	client.Jar = must(cookiejar.New(nil))
	v.client = &client
	return v
}

// signIn returns a visitor who has signed in through the site's own pages as ops.Player, ops.Owner,
// ops.Moderator or ops.Admin. It makes the account if there is none. ops.Guest stays anonymous.
func (s *site) signIn(name string, role ops.Role) visitor {
	s.tb.Helper()
	v := s.browser()
	if role == ops.Guest {
		return v
	}
	v.enter(s.code(name, role))
	if role == ops.Owner {
		s.giveRecoveryCode(name)
		v.post(link.Unlock, "code", recoveryCode).is(http.StatusSeeOther)
	}
	return v
}

// code returns a sign-in code as the lobby would give it.
func (s *site) code(name string, role ops.Role) string {
	ctx := s.tb.Context()
	if !must(model.Exists(second(s.store.AccountByName(ctx, name)))) {
		must(s.ops.AddAccount(ctx, ops.TheOperator(), name, auth.GenerateKey().Public()))
	}
	must(0, s.accounts.Refresh(ctx))
	entry, _ := s.accounts.Lookup(name)
	proof := ops.Proof{AccountID: entry.ID, KeyID: entry.KeyID()}
	if role&ops.Staff != 0 {
		appoint := s.ops.Promote
		if role == ops.Moderator {
			appoint = s.ops.MakeModerator
		}
		proof.DomainHash = secret.Hash(must(appoint(ctx, ops.TheOperator(), name)).Domain)
	}
	return must(s.ops.MakeSignInCode(ctx, ops.Identify(s.accounts, proof))).Code
}

func second[T any](_ T, err error) error { return err }

func (s *site) giveRecoveryCode(name string) {
	ctx := s.tb.Context()
	id := must(s.store.AccountByName(ctx, name)).ID
	must(0, s.store.Write(ctx, func(tx *store.Tx) error { return tx.SetRecoveryHash(ctx, id, secret.Hash(recoveryCode)) }))
}

// enter takes both steps of signing in.
func (v visitor) enter(code string) {
	v.tb.Helper()
	v.post(link.Login, "code", code).is(http.StatusOK)
	v.post(link.LoginConfirm, "code", code).is(http.StatusSeeOther)
}

func (v visitor) cookie(name string) string {
	if v.client.Jar != nil {
		for _, c := range v.client.Jar.Cookies(must(url.Parse(v.origin))) {
			if c.Name == name {
				return c.Value
			}
		}
	}
	return ""
}

// post sends a form with the visitor's token, and with fields given as names and values in turn.
func (v visitor) post(path string, fields ...string) reply {
	v.tb.Helper()
	return v.send(v.formRequest(path, append([]string{templates.TokenField, v.cookie(tokenCookie)}, fields...)...))
}

// formRequest adds no token.
func (v visitor) formRequest(path string, fields ...string) *http.Request {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	req := must(http.NewRequest(http.MethodPost, v.origin+path, strings.NewReader(form.Encode())))
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return req
}

// follow returns the page to which a form that has worked sends the visitor.
func (v visitor) follow(r reply) reply {
	v.tb.Helper()
	return v.send(must(http.NewRequest(http.MethodGet, v.origin+r.is(http.StatusSeeOther).header.Get("Location"), nil))).is(http.StatusOK)
}

// after moves the site's clock on.
func (s *site) after(d time.Duration) { s.ahead.Add(int64(d)) }
