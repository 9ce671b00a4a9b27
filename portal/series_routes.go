package portal

func (p *Portal) seriesTwins() []twin { return nil }

func (p *Portal) seriesRoutes() []guarded { return nil }

// addSeriesRoutes adds those that are neither guarded nor twins.
func (p *Portal) addSeriesRoutes() {}
