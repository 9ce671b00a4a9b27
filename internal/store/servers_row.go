package store

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// serverRow is a [model.Server] as it is stored.
type serverRow struct {
	ID       int64 `gorm:"primaryKey;autoIncrement:false"`
	Revision int64
	// KeyHash is in hexadecimal, and empty for a server without a key.
	KeyHash string
	// Predecessor is a ranked server without a key that this one may be, under its first key.
	// It is set while the canary has not been able to tell.
	Predecessor int64
	Address     string
	Tenure      model.Tenure

	LinkNode      string
	LinkConfirmed bool
	LinkAt        int64

	Name   string
	Lobby  bool
	Ranked bool
	Banned bool
	// RankedByAdmin is set once an admin has ranked or unranked the server. Trust then has no say.
	RankedByAdmin bool

	RegisteredAt, AddedAt, SeenAt, LostAt, AuthAt, ReportAt int64

	// Live is JSON.
	Live   []byte
	LiveAt int64

	VisitAt, DomainMark, EmptyMark int64
	Verdict                        model.CanaryVerdict
	VerdictAt                      int64
	Obstacle                       string
	ObstacleAt                     int64
}

func (serverRow) TableName() string { return "servers" }

func (r *serverRow) server() (model.Server, error) {
	s := model.Server{
		ID: r.ID, Revision: r.Revision, Key: model.ServerKey(r.KeyHash), Tenure: r.Tenure,
		Link: model.ServerLink{Node: r.LinkNode, Confirmed: r.LinkConfirmed, At: fromMillis(r.LinkAt)},
		Name: r.Name, Lobby: r.Lobby, Ranked: r.Ranked, Banned: r.Banned,
		RegisteredAt: fromMillis(r.RegisteredAt), AddedAt: fromMillis(r.AddedAt),
		SeenAt: fromMillis(r.SeenAt), LostAt: fromMillis(r.LostAt),
		AuthAt: fromMillis(r.AuthAt), ReportAt: fromMillis(r.ReportAt), LiveAt: fromMillis(r.LiveAt),
		Canary: model.Canary{
			VisitAt: fromMillis(r.VisitAt), DomainMark: r.DomainMark, EmptyMark: r.EmptyMark,
			Verdict: r.Verdict, VerdictAt: fromMillis(r.VerdictAt),
			Obstacle: r.Obstacle, ObstacleAt: fromMillis(r.ObstacleAt),
		},
	}
	var err error
	if s.Addr, err = netip.ParseAddrPort(r.Address); err == nil && len(r.Live) > 0 {
		err = json.Unmarshal(r.Live, &s.Live)
	}
	if err != nil {
		return s, fmt.Errorf("read server %d: %w", r.ID, err)
	}
	return s, nil
}

// set copies s into the row.
func (r *serverRow) set(s model.Server) error {
	live, err := json.Marshal(s.Live)
	if err != nil {
		return fmt.Errorf("store server %d: %w", s.ID, err)
	}
	c := s.Canary
	*r = serverRow{
		RankedByAdmin: r.RankedByAdmin, Predecessor: r.Predecessor,
		ID: s.ID, Revision: s.Revision, KeyHash: string(s.Key), Address: s.Addr.String(), Tenure: s.Tenure,
		LinkNode: s.Link.Node, LinkConfirmed: s.Link.Confirmed, LinkAt: toMillis(s.Link.At),
		Name: s.Name, Lobby: s.Lobby, Ranked: s.Ranked, Banned: s.Banned,
		RegisteredAt: toMillis(s.RegisteredAt), AddedAt: toMillis(s.AddedAt),
		SeenAt: toMillis(s.SeenAt), LostAt: toMillis(s.LostAt),
		AuthAt: toMillis(s.AuthAt), ReportAt: toMillis(s.ReportAt), Live: live, LiveAt: toMillis(s.LiveAt),
		VisitAt: toMillis(c.VisitAt), DomainMark: c.DomainMark, EmptyMark: c.EmptyMark,
		Verdict: c.Verdict, VerdictAt: toMillis(c.VerdictAt),
		Obstacle: c.Obstacle, ObstacleAt: toMillis(c.ObstacleAt),
	}
	return nil
}

// toMillis and fromMillis store the zero time as 0.
func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func fromMillis(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}
