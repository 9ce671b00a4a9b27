package stats

// Queued returns the number of games that wait for a commit.
func (s *Service) Queued() int { return len(s.queue) }
