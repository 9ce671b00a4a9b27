package portal

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// retrySeconds is how long a visitor is asked to wait for the database.
const retrySeconds = "5"

// fail answers for an error from the server, the router or a middleware.
func (p *Portal) fail(c *fiber.Ctx, err error) error {
	if len(c.Request().Header.Host()) == 0 {
		// No request could be read, as on a spare connection that a browser opens and leaves
		// silent. Asking who sent it would take that browser for a proxy that names no client.
		status, _, _ := classify(err)
		return c.SendStatus(status)
	}
	return p.explain(p.newRequest(context.Background(), c), err)
}

// explain is the one place where an error becomes a response, in the form that its path promises.
func (p *Portal) explain(r *request, err error) error {
	status, code, message := classify(err)
	switch code {
	case model.Invalid:
		if model.CodeOf(err) == model.Invalid && isReading(r.c) {
			message = "the parameter " + message
		}
	case model.Internal:
		p.faults.Add(1)
		// The route, not the address: that is the visitor's text, and may hold a pasted secret.
		p.cfg.Logger.Error("a page failed", "route", r.c.Route().Path, "error", err)
	case model.Unavailable:
		p.unavailable.Add(1)
		r.c.Set(fiber.HeaderRetryAfter, retrySeconds)
	default:
	}

	r.err = nil
	r.c.Response().ResetBody()
	r.c.Status(status).Set(fiber.HeaderCacheControl, "no-store")
	if path := r.c.Path(); path == link.API || strings.HasPrefix(path, link.API+"/") {
		return sendJSON(r, api.Error{Code: code.String(), Message: message})
	}
	problem := templates.Problem{Status: status, Message: templates.Sentence(message)}
	if code == model.NotFound && r.sought != "" {
		problem.Sought = r.sought
		problem.Similar, _ = p.league.Search(r.ctx, r.sought) // Suggestions are a courtesy: a search that fails has found none.
	}
	return r.render(templates.Error(r.frame(), problem))
}

func classify(err error) (status int, code model.Code, message string) {
	if e, ok := errors.AsType[*fiber.Error](err); ok && e.Code < http.StatusInternalServerError {
		if e.Code == http.StatusNotFound {
			return e.Code, model.NotFound, "there is nothing at this address"
		}
		return e.Code, model.Invalid, strings.ToLower(http.StatusText(e.Code))
	}
	switch code, message = model.CodeOf(err), model.MessageOf(err); {
	case code == model.Invalid:
		return http.StatusBadRequest, code, message
	case code == model.Forbidden:
		return http.StatusForbidden, code, message
	case code == model.Conflict:
		return http.StatusConflict, code, message
	case code == model.NotFound:
		return http.StatusNotFound, code, message
	case code == model.Limited:
		return http.StatusTooManyRequests, code, message
	case code == model.Unavailable, errors.Is(err, context.DeadlineExceeded):
		return http.StatusServiceUnavailable, model.Unavailable, "the database is not answering"
	}
	return http.StatusInternalServerError, model.Internal, "internal error"
}
