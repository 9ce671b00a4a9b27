package portal

func (p *Portal) playTwins() []twin { return nil }

func (p *Portal) playRoutes() []guarded { return nil }

// addPlayRoutes adds those that are neither guarded nor twins.
func (p *Portal) addPlayRoutes() {}
