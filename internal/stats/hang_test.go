package stats

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestCommitThatHangsIsNotWaitedForWithoutEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(nil, nil)
		go func() { (<-s.queue).take() }() // a transaction that takes the match and never ends
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if _, err := s.submit(ctx, &model.Match{}); !errors.Is(err, ErrUnsure) || time.Since(start) != time.Second+commitTimeout {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
