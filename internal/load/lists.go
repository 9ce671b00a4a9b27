package load

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/master/client"
)

const (
	// listers stays below the 16 links that the stock master allows an address.
	listers = 8
	// strangers is how many other servers, such as a lobby, a list may hold.
	strangers = 2
)

// Lists registers some servers, which keep their links open as real ones do,
// and then fetches the list over and over.
func Lists(servers int) Scenario {
	return Scenario{fmt.Sprint("list-", servers), func(ctx context.Context, s *session) ([]Result, error) {
		f, err := s.launch(ctx, servers, 1)
		if err != nil {
			return nil, err
		}
		defer f.close()
		fetch := func(ctx context.Context) []error { return []error{s.checkList(ctx, servers)} }
		for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
			if err = s.checkList(ctx, servers); err == nil {
				break
			}
			if ctx.Err() != nil || time.Now().After(deadline) {
				return nil, err
			}
		}
		return s.measure(ctx, work{name: fmt.Sprintf("lists of %d servers", servers), unit: PerCPUSecond, workers: slices.Repeat([]request{fetch}, listers)})
	}}
}

func (s *session) checkList(ctx context.Context, servers int) error {
	listing, err := client.List(ctx, s.Addr.String())
	if n := len(listing.Servers); err == nil && (n < servers || n > servers+strangers) {
		return fmt.Errorf("the list has %d servers, not %d, and says %q", n, servers, listing.Notices)
	}
	return err
}
