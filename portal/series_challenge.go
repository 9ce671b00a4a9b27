package portal

import (
	"fmt"
	"strconv"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

// usualWarSize is the size that the form starts with.
const usualWarSize = "3"

// challengeAsOwnClan leads from another clan's page to the form of the visitor's own.
func (p *Portal) challengeAsOwnClan(r *request) error {
	own := ask(r, p.ops.OwnAccount, r.actor)
	if r.err == nil && !own.Leads {
		return model.Errorf(model.Conflict, "only a clan's leader can challenge another clan, and you lead none")
	}
	return r.redirect(link.To(link.Clan(own.ClanTag)+link.Challenge).With("against", r.field("against")).String())
}

func (p *Portal) challengePage(r *request) error {
	clan := p.ledClan(r)
	size := templates.Field{Kind: templates.ChoiceField, Name: "size", Label: "Players", Value: usualWarSize}
	for n := ops.MinWarSize; n <= ops.MaxWarSize; n++ {
		size.Options = append(size.Options, templates.Option{Value: strconv.Itoa(n), Label: fmt.Sprintf("%dv%d", n, n)})
	}
	return r.form(templates.Form{
		Title: "A challenge from " + clan.Tag, Button: "Challenge", Back: link.Clan(clan.Tag),
		Intro: "The challenge shows on both clans’ pages, where the other leader accepts or declines it. Play on a ranked server, and the result appears by itself.",
		Fields: []templates.Field{
			{Name: "against", Label: "Clan", Hint: "Its tag.", Value: r.field("against")},
			{Kind: templates.TimeField, Name: "time", Label: "Day and time in UTC", Hint: "It is now " + format.DateTime(p.league.Now()) + " UTC."},
			size,
		},
	})
}

func (p *Portal) challenge(r *request) error {
	clan, at := p.ledClan(r), r.timeField("time")
	if r.err != nil {
		return r.err
	}
	if err := p.ops.CheckWarTime(at); err != nil {
		return blame("time", err)
	}
	size, _ := strconv.Atoi(r.field("size")) // 0 is refused like any other wrong size.
	r.err = blame("against", p.ops.Challenge(r.ctx, r.actor, clan.Tag, r.field("against"), at, size))
	return r.done(link.Clan(clan.Tag), "The challenge is made. The other leader answers it on their clan’s page.")
}

func (p *Portal) answerChallenge(r *request) error {
	clan, answer := p.ledClan(r), model.ChallengeState(r.field("answer"))
	id, _ := strconv.ParseInt(r.field("challenge"), 10, 64) // No challenge has the id 0.
	if r.err == nil {
		r.err = p.ops.AnswerChallenge(r.ctx, r.actor, clan.Tag, id, answer)
	}
	return r.done(link.Clan(clan.Tag), map[model.ChallengeState]string{
		model.ChallengeAccepted: "The war is agreed.", model.ChallengeDeclined: "The challenge is declined.", model.ChallengeCalledOff: "The challenge is called off.",
	}[answer])
}
