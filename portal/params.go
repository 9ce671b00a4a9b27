package portal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// An empty parameter is the same as none, since forms send their empty fields.

// refuse is [request.fail] for a parameter that a form may hold. A page that keeps its form goes on without it.
func (r *request) refuse(name, rule string) {
	if r.keepsForm {
		r.slip(name, fmt.Sprintf("“%s” must be %s, so it is left out", name, rule))
	} else {
		r.fail(name, rule)
	}
}

// fail fails the request for a parameter. Like the league's refusals, the message begins with its name.
func (r *request) fail(name, rule string) {
	r.err = cmp.Or(r.err, model.Errorf(model.Invalid, "%s must be %s", name, rule))
}

func isPlainText(text string) bool {
	return len(text) <= maxParamBytes && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// text reads a parameter, without the spaces that phones put after a word.
func (r *request) text(name string) string {
	value := strings.TrimSpace(r.c.Query(name))
	switch {
	case len(r.c.Context().QueryArgs().PeekMulti(name)) > 1:
		r.fail(name, "given only once")
		return ""
	case !isPlainText(value):
		r.fail(name, fmt.Sprintf("UTF-8 text of at most %d bytes, with no control characters", maxParamBytes))
		return ""
	case value != "":
		r.here.Query.Set(name, value)
	}
	return value
}

// number reads a parameter from 1 to most, or gives 0 for none.
func (r *request) number(name string, most int64) int64 {
	value := r.text(name)
	if value == "" {
		return 0
	}
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil || n < 1 || n > most {
		r.refuse(name, fmt.Sprintf("a number from 1 to %d", most))
		return 0
	}
	return n
}

// day reads a date as its first moment in UTC, or gives the zero time for none.
func (r *request) day(name string) time.Time {
	value := r.text(name)
	if value == "" {
		return time.Time{}
	}
	t, err := time.Parse(time.DateOnly, value)
	if err != nil || t.Unix() < 0 {
		r.refuse(name, "a date from 1970 on, such as 2026-12-31")
		return time.Time{}
	}
	return t
}

// oneOf reads a parameter that spells one of options in any case, or gives fallback for none.
func oneOf[T any](r *request, name string, options []T, fallback T) T {
	value := r.text(name)
	if value == "" {
		return fallback
	}
	spellings := make([]string, len(options))
	for i, option := range options {
		if spellings[i] = fmt.Sprint(option); strings.EqualFold(spellings[i], value) {
			r.here.Query.Set(name, spellings[i])
			return option
		}
	}
	r.refuse(name, "one of "+strings.Join(spellings, ", "))
	return fallback
}

func (r *request) mode() model.Mode {
	value := r.text("mode")
	if value == "" {
		return model.AnyMode
	}
	mode, err := model.ParseMode(value)
	if err != nil {
		r.refuse("mode", fmt.Sprintf("a number from 0 to %d or a name such as insta ctf", model.ModeCount-1))
		return model.AnyMode
	}
	if r.keepsForm {
		r.here.Query.Set("mode", strconv.Itoa(int(mode))) // as its menu has it
	}
	return mode
}

func (r *request) period() model.Period { return oneOf(r, "period", model.Periods(), model.AllTime) }

func (r *request) paging() model.Paging {
	return model.Paging{Limit: int(r.number("limit", model.MaxLimit)), Cursor: r.text(link.Cursor)}
}

func (r *request) chartQuery() templates.ChartQuery {
	return templates.ChartQuery{Ladder: oneOf(r, "chart", model.Ladders(), model.NoLadder), Period: r.period()}
}

// name reads a name from the path. The router leaves it encoded, so it is decoded exactly once.
func (r *request) name(key string) string {
	name, err := link.Name(r.c.Params(key))
	if err != nil || !isPlainText(name) {
		r.err = cmp.Or(r.err, model.Errorf(model.NotFound, "nothing has such a name"))
		return ""
	}
	r.sought = name
	return name
}

// id reads the number of a match, a server or an entry from the path.
func (r *request) id(of string) int64 {
	id, err := strconv.ParseInt(r.c.Params("id"), 10, 64)
	if err != nil || id < 1 {
		r.err = cmp.Or(r.err, model.Errorf(model.NotFound, "there is no such %s: each has a number, from 1 up", of))
	}
	return id
}
