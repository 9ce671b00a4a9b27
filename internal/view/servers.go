package view

import "github.com/sauerworld/sauerworld/internal/model"

// ServerGroup is a part of the list of servers.
type ServerGroup string

// The groups. A listed game server is busy or empty, and the lobby is in none but AllServers.
const (
	AllServers      ServerGroup = "all"
	ListedServers   ServerGroup = "listed"
	BusyServers     ServerGroup = "busy"
	EmptyServers    ServerGroup = "empty"
	UnlistedServers ServerGroup = "unlisted"
)

// ServerGroups returns the groups in the order that pages offer them.
func ServerGroups() []ServerGroup {
	return []ServerGroup{AllServers, ListedServers, BusyServers, EmptyServers, UnlistedServers}
}

// Has reports whether a server is in the group.
func (g ServerGroup) Has(s *model.Server) bool {
	listed, busy := s.Listed() && !s.Lobby, s.Live != nil && s.Live.Clients > 0
	switch g {
	case ListedServers:
		return listed
	case BusyServers:
		return listed && busy
	case EmptyServers:
		return listed && !busy
	case UnlistedServers:
		return !listed && !s.Lobby
	default:
		return true
	}
}

// ServerQuery asks for a page of the list of servers. Without a group, it is that of all.
type ServerQuery struct {
	Group ServerGroup
	model.Paging
}

// ServerList is a page of the list of servers.
type ServerList struct {
	model.Page[ServerRow]
	// Counts has the size of each group.
	Counts map[ServerGroup]int
}

// ServerMapsQuery asks for a page of a server's maps.
type ServerMapsQuery struct {
	ServerID int64
	model.Paging
}

// ServerMaps is a page of the maps that a server has played, most played first.
type ServerMaps struct {
	Server model.Server
	// Total counts the maps of all pages.
	Total int
	model.Page[MapCount]
}
