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
