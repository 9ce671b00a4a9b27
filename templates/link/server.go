package link

// ServerMaps lists all maps of a game server.
func ServerMaps(id int64) string { return Server(id) + Maps }
