package portal

import (
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates/link"
)

func (p *Portal) seriesTwins() []twin {
	return []twin{
		{link.AllSeries + "/:id", p.seriesPage, p.seriesJSON, "The series that a match is a game of", "/series/{series}"},
		{link.Clans + "/:tag" + link.Wars, p.warsPage, p.warsJSON, "A clan's wars and challenges", "/clans/{clan}/wars"},
	}
}

func (p *Portal) seriesRoutes() []guarded {
	const clan = link.Clans + "/:tag"
	return []guarded{
		{path: link.Challenge, right: ops.ToLeadClans, page: p.challengeAsOwnClan},
		{path: clan + link.Challenge, right: ops.ToLeadClans, page: p.challengePage, submit: p.challenge},
		{path: clan + link.AnswerChallenge, right: ops.ToLeadClans, submit: p.answerChallenge},
	}
}
