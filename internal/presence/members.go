package presence

// Members returns the visitors who have proved an account, in order of arrival.
func (r *Room) Members() []*Session {
	return r.find(func(s *Session) bool { return s.actor().AccountID != 0 })
}
