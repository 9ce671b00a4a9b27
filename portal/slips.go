package portal

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates"
)

// suggestionsShown is the most names that a slip offers.
const suggestionsShown = 3

// keepForm is how the handler of a page with a form begins. From then on, a field that is wrong is
// left out and noted as a slip, which the page must show. The API and the feed refuse it instead.
func (r *request) keepForm() { r.keepsForm = true }

// slip notes a mistake in a parameter that has been read, and takes it out of the page's own address.
func (r *request) slip(field, message string, suggestions ...string) {
	r.slips = append(r.slips, templates.Slip{Field: field, Typed: r.here.Get(field), Message: message, Suggestions: suggestions})
	r.here.Query.Del(field)
}

// forgive makes a slip in a field of the last question's "not found", and reports whether it did.
// The handler then asks again without that field.
func (r *request) forgive(field string) bool {
	if !r.keepsForm || model.CodeOf(r.err) != model.NotFound || r.here.Get(field) == "" {
		return false
	}
	r.slip(field, model.MessageOf(r.err))
	r.err = nil
	return true
}

func (r *request) player(field string) string  { return r.known(field, view.InPlayers) }
func (r *request) clan(field string) string    { return r.known(field, view.InClans) }
func (r *request) mapName(field string) string { return r.known(field, view.InMaps) }

// known reads a name. A page that keeps its form gets it as it is stored, or "" after a slip.
// Any other gets it as typed, and leaves an unknown one for the league to refuse.
func (r *request) known(field string, group view.SearchGroup) string {
	typed := r.text(field)
	if typed == "" || !r.keepsForm || r.err != nil {
		return typed
	}
	name, err := r.cfg.League.Spelling(r.ctx, group, typed)
	switch {
	case model.CodeOf(err) == model.NotFound:
		r.slip(field, model.MessageOf(err), r.suggestions(group, typed)...)
		return ""
	case err != nil:
		r.err = err
		return ""
	}
	r.here.Query.Set(field, name)
	return name
}

// suggestions returns a few names like one that is unknown. They are a courtesy, so a search that fails has found none.
func (r *request) suggestions(group view.SearchGroup, typed string) (names []string) {
	found, _ := r.cfg.League.Find(r.ctx, view.SearchQuery{Text: typed, In: group, Paging: model.Paging{Limit: suggestionsShown}})
	switch group {
	case view.InClans:
		for _, clan := range found.Clans {
			names = append(names, clan.Tag)
		}
	case view.InMaps:
		names = found.Maps
	default:
		for _, account := range found.Players {
			names = append(names, account.Name)
		}
	}
	return names
}

// server reads a server's number, as [request.known] reads a name.
func (r *request) server(field string) int64 {
	id := r.number(field, math.MaxInt32)
	if id != 0 && r.keepsForm && r.err == nil {
		if r.err = r.cfg.League.CheckServer(r.ctx, id); r.forgive(field) {
			return 0
		}
	}
	return id
}
