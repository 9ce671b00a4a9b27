package master

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Events words what a match means for its players' event. For most matches that is no line at all.
// url turns a path of the portal into an address.
type Events interface {
	// Opening says whether a match that has just started is an event game, or why not.
	Opening(ctx context.Context, match *model.JudgedMatch, url func(path string) string) ([]string, error)
	// Result says what a stored match has decided, and what comes next.
	Result(ctx context.Context, match *model.JudgedMatch, url func(path string) string) ([]string, error)
}

// eventQuestion is one of the methods of [Events].
type eventQuestion func(Events, context.Context, *model.JudgedMatch, func(string) string) ([]string, error)

// eventLines gives none after a failure: the match counts whether or not its players are told.
func (l *link) eventLines(ctx context.Context, ask eventQuestion, match *model.JudgedMatch) []string {
	if l.master.cfg.Events == nil {
		return nil
	}
	lines, err := ask(l.master.cfg.Events, ctx, match, l.pageURL)
	if err != nil {
		l.master.cfg.Logger.WarnContext(ctx, "cannot tell players about their event", "error", err)
	}
	return lines
}
