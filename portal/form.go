package portal

import (
	"errors"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates"
)

// field reads a field of a form: from the body of a POST, and otherwise from the query.
func (r *request) field(name string) string {
	args := r.c.Context().PostArgs()
	if isReading(r.c) {
		args = r.c.Context().QueryArgs()
	}
	return tidy(args.Peek(name))
}

func tidy(typed []byte) string {
	return strings.ToValidUTF8(strings.TrimSpace(strings.ReplaceAll(string(typed), "\r\n", "\n")), "?")
}

// typed returns every field that was posted.
func (r *request) typed() url.Values {
	values := url.Values{}
	r.c.Context().PostArgs().VisitAll(func(name, value []byte) { values.Add(tidy(name), tidy(value)) })
	return values
}

// fieldError is a refusal that one field is to blame for.
type fieldError struct {
	field string
	err   error
}

func (e *fieldError) Error() string { return e.err.Error() }

func (e *fieldError) Unwrap() error { return e.err }

// blame has err shown beside a field.
func blame(field string, err error) error {
	if err == nil {
		return nil
	}
	return &fieldError{field, err}
}

// attempt runs submit. If that refuses, it shows page again with what was typed and what to change.
func (r *request) attempt(submit, page handler) error {
	err := submit(r)
	if err == nil || page == nil || model.CodeOf(err) == model.Internal {
		return err
	}
	status, code, _ := classify(err)
	r.refused = templates.Attempt{Action: r.c.Path(), Typed: r.typed(), Problem: templates.Sentence(model.MessageOf(err))}
	if blamed, ok := errors.AsType[*fieldError](err); ok && code != model.Unavailable {
		r.refused.Field = blamed.field
	}
	r.err = nil
	r.c.Status(status)
	if page(r) != nil {
		r.refused = templates.Attempt{}
		return err
	}
	return nil
}

// form answers with a page that holds one form.
func (r *request) form(form templates.Form) error {
	return r.render(templates.FormPage(r.frame(), form))
}

// confirmed reports whether the visitor has said yes to [request.askFirst].
func (r *request) confirmed() bool { return r.field(templates.ConfirmedField) != "" }

// askFirst answers with a question, whose button sends the same fields again, confirmed.
func (r *request) askFirst(q templates.Question) error { return r.form(q.Form(r.typed())) }

// done ends a form that has worked: it sends the browser on, so that reloading repeats nothing, and has that page show a notice.
func (r *request) done(address, notice string) error {
	if r.err != nil {
		return r.err
	}
	r.jar.set(r.c, noticeCookie, url.QueryEscape(notice), noticeLife)
	return r.c.Redirect(address, fiber.StatusSeeOther)
}

// nextField holds where to go on to, once the visitor has signed in or typed their recovery code.
const nextField = "next"

// next returns the address in nextField if it is one of this site's, and otherwise fallback.
func (r *request) next(fallback string) string {
	address := r.field(nextField)
	// Browsers read a backslash as a slash, and skip tabs and line breaks.
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) || !isPlainText(address) {
		return fallback
	}
	return address
}
