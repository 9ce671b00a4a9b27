package portal

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/ical"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

const (
	// recheckEventsEvery and [templates.EventUpdatesEvery] together bring a result to an open page within 2 s.
	recheckEventsEvery = 200 * time.Millisecond
	// calendarEntries is the number of events in the calendar feed.
	calendarEntries = 2 * ops.MaxUnfinishedTournaments
)

func (p *Portal) eventsPage(r *request) error {
	events := ask(r, p.league.Events, r.paging())
	return r.render(templates.Events(r.frame(), events, r.actor.May(ops.ToOrganise)))
}

func (p *Portal) eventsJSON(r *request) error {
	return sendJSON(r, api.NewEvents(ask(r, p.league.Events, r.paging())))
}

// withEvent answers with what respond makes of the event in the path.
func (p *Portal) withEvent(r *request, respond func(view.Event) error) error {
	e := ask(r, p.league.Event, r.id("event"))
	if r.err != nil {
		return r.err
	}
	return respond(e)
}

func (p *Portal) eventPage(r *request) error {
	return p.withEvent(r, func(e view.Event) error { return r.renderLive(templates.Event(r.frame(), e, r.actor)) })
}

func (p *Portal) eventJSON(r *request) error {
	return p.withEvent(r, func(e view.Event) error { return sendJSON(r, api.NewEvent(e)) })
}

// liveEvent is the source of a page that changes when its event does.
func (p *Portal) liveEvent(r *request, path string, id int64) liveSource {
	return liveSource{path, recheckEventsEvery, func() (league.LiveVersion, error) { return p.league.EventVersion(r.ctx, id) }}
}

func (p *Portal) eventLive(r *request) error {
	id := r.id("event")
	return p.sendLive(r, p.liveEvent(r, link.Event(id), id), func(templates.Frame) templ.Component {
		return templates.EventLive(ask(r, p.league.Event, id))
	})
}

// pathNumber reads a number from the path, or gives 0 for anything else.
func (r *request) pathNumber(key string) int {
	n, _ := strconv.ParseUint(r.c.Params(key), 10, 31)
	return int(n)
}

// eventWithGroup returns the event in the path, and fails the request unless it has a group of that number.
func (p *Portal) eventWithGroup(r *request, number int) view.Event {
	e := ask(r, p.league.Event, r.id("event"))
	if r.err == nil && (e.Bracket == nil || number < 1 || number > len(e.Bracket.Groups)) {
		r.err = model.Errorf(model.NotFound, "%s has no such group", e.Title)
	}
	return e
}

func (p *Portal) groupPage(r *request) error {
	number := r.pathNumber("group")
	return r.renderLive(templates.Group(r.frame(), p.eventWithGroup(r, number), number))
}

func (p *Portal) groupLive(r *request) error {
	id, number := r.id("event"), r.pathNumber("group")
	return p.sendLive(r, p.liveEvent(r, link.Group(id, number), id), func(templates.Frame) templ.Component {
		return templates.GroupLive(p.eventWithGroup(r, number), number)
	})
}

// pairingQuery reads the pairing in the path. A key that is too long to be one is cut to one that is none either.
func (r *request) pairingQuery() view.PairingQuery {
	key := r.c.Params("key")
	return view.PairingQuery{EventID: r.id("event"), Key: bracket.Key(key[:min(len(key), bracket.MaxKeyLength+1)])}
}

func (p *Portal) pairingPage(r *request) error {
	pairing := ask(r, p.league.Pairing, r.pairingQuery())
	return r.renderLive(templates.Pairing(r.frame(), pairing, r.actor))
}

func (p *Portal) pairingJSON(r *request) error {
	pairing := ask(r, p.league.Pairing, r.pairingQuery())
	if r.err != nil {
		return r.err
	}
	return sendJSON(r, api.NewPairingDetail(pairing))
}

// pairingLive draws the parts as an entrant sees them, if asked to. That shows its buttons, and proves nothing.
func (p *Portal) pairingLive(r *request) error {
	q, own := r.pairingQuery(), r.number("entrant", math.MaxInt32)
	source := liveSource{fmt.Sprint(link.Pairing(q.EventID, q.Key), " ", own), recheckEventsEvery, func() (league.LiveVersion, error) {
		return p.league.PairingVersion(r.ctx, q.EventID)
	}}
	return p.sendLive(r, source, func(templates.Frame) templ.Component {
		return templates.PairingLive(ask(r, p.league.Pairing, q), own)
	})
}

// calendar is the latest events, or the one that is asked for, for calendar programs.
func (p *Portal) calendar(r *request) error {
	filter := tournament.Filter{Limit: calendarEntries}
	if id := r.number("event", math.MaxInt32); id != 0 {
		filter.IDs = []int64{id}
	}
	events := ask(r, p.league.EventList, filter)
	if r.err != nil {
		return r.err
	} else if filter.IDs != nil && len(events) == 0 {
		return model.Errorf(model.NotFound, "there is no event %d", filter.IDs[0])
	}
	f := r.frame()
	calendar := ical.Calendar{Name: f.Site.Name() + " events"}
	for _, t := range events {
		address := f.Origin + link.Event(t.ID)
		entry := ical.Entry{
			UID: fmt.Sprintf("event-%d@%s", t.ID, f.Host), Title: t.Title, Text: templates.EventKind(&t.Settings) + ".\n" + address, URL: address,
			Start: t.StartsAt, Changed: slices.MaxFunc([]time.Time{t.CreatedAt, t.StartedAt, t.EndedAt}, time.Time.Compare),
			Sequence: int32(min(t.Revision, math.MaxInt32)), Cancelled: t.State == model.TournamentCancelled,
		}
		if t.State == model.TournamentFinished {
			entry.End = t.EndedAt
		}
		calendar.Entries = append(calendar.Entries, entry)
	}
	r.c.Set(fiber.HeaderContentType, ical.ContentType)
	return r.c.SendString(calendar.String())
}

// sampleEvent returns the id of an event for the API's examples, or "" if there is none.
func (p *Portal) sampleEvent(ctx context.Context) (string, error) {
	events, err := p.league.EventList(ctx, tournament.Filter{Limit: 1})
	if len(events) == 0 {
		return "", err
	}
	return strconv.FormatInt(events[0].ID, 10), nil
}

// samplePairing is [Portal.sampleEvent] for what follows "/events/" in a pairing's path.
func (p *Portal) samplePairing(ctx context.Context) (string, error) {
	events, err := p.league.EventList(ctx, tournament.Filter{States: []model.TournamentState{model.TournamentRunning, model.TournamentFinished}, Limit: 1})
	if len(events) == 0 {
		return "", err
	}
	e, err := p.league.Event(ctx, events[0].ID)
	if err != nil || e.Tournament.Bracket == nil {
		return "", err
	}
	return link.Pairing(e.ID, e.Bracket.Pairings[0].Key)[len(link.Events+"/"):], nil
}
