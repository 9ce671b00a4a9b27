package portal

import (
	"github.com/sauerworld/sauerworld/templates"
)

func (p *Portal) homePage(r *request) error {
	home, err := p.league.Home(r.ctx)
	if err != nil {
		return err
	}
	return r.renderLive(templates.Home(r.frame(), home))
}

func (p *Portal) homeJSON(r *request) error {
	home, err := p.league.Home(r.ctx)
	if err != nil {
		return err
	}
	return sendJSON(r, r.site().NewHome(home))
}
