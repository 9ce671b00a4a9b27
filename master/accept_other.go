//go:build !linux

package master

import "context"

func (m *Master) accept(ctx context.Context) error { return m.acceptLinks(ctx) }
