package portal

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// duelMaps is the pool that a new event's form suggests. All come with the game.
var duelMaps = []string{"academy", "douze", "hog2", "kffa", "memento", "metl4", "ot", "turbine"}

func (p *Portal) newEventPage(r *request) error {
	s := tournament.Defaults()
	s.Format.Pool = duelMaps
	if id := r.number("like", math.MaxInt32); id != 0 {
		e := ask(r, p.league.Event, id)
		if r.err != nil {
			return r.err
		}
		s = e.Settings
		s.StartsAt, s.SignUpEndsAt = time.Time{}, time.Time{}
	}
	return r.form(templates.Form{Title: "New event", Button: "Announce it", Back: link.Events, Fields: templates.EventFields(s, false, r.frame().Now)})
}

func (p *Portal) createEvent(r *request) error {
	settings := r.eventSettings()
	if r.err != nil {
		return r.err
	}
	id, err := p.ops.Tournaments().Create(r.ctx, r.actor, settings)
	r.err = blameSetting(err)
	return r.done(link.Event(id), "The event is announced, and open for sign-up.")
}

func (p *Portal) editEventPage(r *request) error {
	return p.withOwnEvent(r, func(e view.Event) error {
		return r.form(templates.Form{
			Title: "Edit " + e.Title, Button: "Save", Back: link.Event(e.ID) + link.Manage, Fields: templates.EventFields(e.Settings, !e.StartedAt.IsZero(), r.frame().Now),
		})
	})
}

func (p *Portal) editEvent(r *request) error {
	return p.withOwnEvent(r, func(e view.Event) error {
		s := e.Settings
		// A whole form that arrives after the start is read whole, so that what can no longer change is refused and not dropped.
		if s.Title, s.Rules = r.field("title"), r.field("rules"); e.StartedAt.IsZero() || r.field("format") != "" {
			s = r.eventSettings()
		}
		if r.err == nil {
			r.err = blameSetting(p.ops.Tournaments().Edit(r.ctx, r.actor, e.ID, s))
		}
		return r.done(link.Event(e.ID), "The event is saved.")
	})
}

// blameSetting has an error about a setting shown beside its field.
func blameSetting(err error) error {
	if about, ok := errors.AsType[*tournament.FieldError](err); ok {
		return blame(strings.ReplaceAll(string(about.Field), " ", "-"), err)
	}
	return err
}

// eventSettings reads the fields of [templates.EventFields].
func (r *request) eventSettings() tournament.Settings {
	mode, err := model.ParseMode(r.field("mode"))
	r.err = cmp.Or(r.err, blame("mode", err))
	return tournament.Settings{
		Title: r.field("title"), Rules: r.field("rules"), Mode: mode, TeamSize: r.numberField("team-size", false),
		StartsAt: r.timeField("time"), SignUpEndsAt: r.timeField("sign-up"), CheckIn: r.secondsField("check-in"),
		Capacity: r.numberField("capacity", true), Format: r.eventFormat(),
	}
}

// eventFormat leaves out the settings that the chosen shape has no use for.
func (r *request) eventFormat() bracket.Rules {
	shapes := templates.EventShapes()
	at := slices.IndexFunc(shapes, func(shape bracket.Rules) bool { return templates.FormatName(shape) == r.field("format") })
	if at < 0 {
		r.err = cmp.Or(r.err, blame("format", model.Errorf(model.Invalid, "choose one of the formats")))
		return bracket.Rules{}
	}
	f := shapes[at]
	if f.Groups > 0 {
		if f.Groups, f.Advance = r.numberField("groups", false), r.numberField("advance", false); f.Groups == 0 {
			r.err = cmp.Or(r.err, blame("groups", model.Errorf(model.Invalid, "that format needs at least one group")))
		}
	}
	f.ThirdPlace = f.Knockout == bracket.Single && r.field("third-place") != ""
	f.OneFinal = f.Knockout == bracket.Double && r.field("one-final") != ""
	f.BestOf = bracket.BestOf{
		Groups: r.numberField("group-games", true), Rounds: r.numberField("round-games", true),
		QuarterFinals: r.numberField("quarter-final-games", true), SemiFinals: r.numberField("semi-final-games", true), Final: r.numberField("final-games", true),
	}
	f.Pool, f.Strikes, f.StrikeTime = tournament.SplitMaps(r.field("maps")), r.numberField("strikes", true), r.secondsField("strike-time")
	return f
}

func (r *request) secondsField(name string) time.Duration {
	return time.Duration(r.numberField(name, true)) * time.Second
}

// timeField reads a time in UTC, or gives the zero time for none. Someone whose browser has no picker may type a space for the T.
func (r *request) timeField(name string) time.Time {
	typed := r.field(name)
	t, err := time.Parse(templates.TimeLayout, strings.Replace(typed, " ", "T", 1))
	if err != nil && typed != "" {
		r.err = cmp.Or(r.err, blame(name, model.Errorf(model.Invalid, "give a day and a time in UTC, such as 2027-03-06 19:00")))
	}
	return t
}
