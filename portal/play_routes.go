package portal

import (
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) playTwins() []twin {
	return []twin{{link.Play, p.playPage, p.playJSON, "Who wants a duel, and who has been paired", "/play"}}
}

func (p *Portal) playRoutes() []guarded {
	return []guarded{
		{path: link.AskForDuel, right: ops.ToUseAccount, page: p.playPage, submit: p.askForDuel},
		{path: link.WithdrawDuel, right: ops.ToUseAccount, page: p.playPage, submit: p.withdrawDuel},
	}
}

// addPlayRoutes adds those that are neither guarded nor twins.
func (p *Portal) addPlayRoutes() { p.app.Get(link.Live+link.Play+"/:id", p.handle(p.playLive)) }
