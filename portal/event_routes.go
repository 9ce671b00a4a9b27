package portal

func (p *Portal) tournamentTwins() []twin { return nil }

func (p *Portal) tournamentRoutes() []guarded { return nil }

// addTournamentRoutes adds those that are neither guarded nor twins.
func (p *Portal) addTournamentRoutes() {}
