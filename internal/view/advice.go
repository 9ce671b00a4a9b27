package view

import (
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Advice tells a server's operator what we see and what to do about it.
type Advice struct {
	// Finding says what stands in the way.
	Finding string
	// Fix is the next step. It is empty when nothing is left to do.
	Fix string
}

// AdviceFor returns the next thing to fix on the way from registering to ranked matches.
func AdviceFor(s model.Server, domain string) Advice {
	switch {
	case s.Banned:
		return Advice{"The staff have banned it, or its address, from the list.", "The public log says why. To appeal, ask an admin."}
	case s.Tenure == model.Displaced:
		return Advice{
			"It is not running, and another server has its last address.",
			"Start it with its key file, at any address. It keeps its rank and its history.",
		}
	case s.Tenure == model.Retired:
		return Advice{Finding: "It is gone. It had no key, so whatever runs at its last address now is another server."}
	case !s.Listed():
		return listingAdvice(s, domain)
	case s.Lobby:
		return Advice{Finding: "This is the lobby, where players register. No matches are played here."}
	}
	advice := reportingAdvice(s, domain)
	if s.Live != nil && s.Live.Hidden() {
		advice = hiding(s, advice)
	}
	return advice
}

// reportingAdvice is for a game server that is listed.
func reportingAdvice(s model.Server, domain string) Advice {
	const setUp = "Apply our patch, so that it sends a record of each match."
	const unverified = "its games are read from its scoreboard, and count in no totals or ratings."
	mute := s.Reports() == model.ReportsNothing
	switch {
	case mute && s.Mod() != model.ModWaiter:
		return Advice{"It has sent no reports, so " + unverified, setUp}
	case s.AuthAt.IsZero() && s.ReportAt.IsZero():
		return Advice{
			"It is listed, but no player has logged in on it yet.",
			fmt.Sprintf("Join it with a registered key. If it does not log you in by itself, type /dauth %s.", domain),
		}
	case mute:
		return Advice{"Players log in, but it has reported no match. Until it does, " + unverified, "Play a game to its end while logged in."}
	case !s.Ranked:
		return Advice{
			"Its matches are stored, but it is not ranked, so they count in no totals or ratings.",
			fmt.Sprintf("Claim it on this page and ask for a rank, or ask an admin to type /servcmd rank %d in the lobby.", s.ID),
		}
	case s.State() == model.ServerUnchecked:
		return Advice{
			"Its matches count, but our canary could not check it: " + s.Canary.Obstacle + ".",
			"Leave it open to a guest for a minute, and the canary will try again.",
		}
	case s.Reports() == model.ReportsRecords:
		return Advice{Finding: "It is ranked and sends a record of each match, so its matches count."}
	}
	advice := Advice{Finding: "It is ranked and sends final scores. Its matches count, but fewer are rated, as scores cannot tell a quit from a kick."}
	if s.Mod() != model.ModWaiter {
		advice.Fix = setUp
	}
	return advice
}

// hiding adds to advice what follows from an info port that does not show who is playing.
func hiding(s model.Server, advice Advice) Advice {
	advice.Finding += " Right now its info port hides the players, so " + [...]string{
		model.ReportsNothing: "this game cannot even be read.",
		model.ReportsScores:  "this game cannot be rated.",
		model.ReportsRecords: "there is no live scoreboard.",
	}[s.Reports()]
	if mod := s.Mod(); mod == model.ModZeromod || mod == model.ModStock && s.Live.MasterMode >= model.MasterPrivate {
		advice.Fix = strings.TrimSpace(advice.Fix + " zeromod hides them in a private game unless it has extinfo_firewall 0.")
	}
	return advice
}

func listingAdvice(s model.Server, domain string) Advice {
	recheck := "Then restart it, and it is checked again."
	if s.AddedAt.After(s.RegisteredAt) {
		recheck = fmt.Sprintf("Then type /servcmd addserver %s %d in the lobby to have it checked again.", s.Addr.Addr(), s.Addr.Port())
	}
	switch s.State() {
	case model.ServerOffline:
		return Advice{
			fmt.Sprintf("Its info port, UDP %d, does not answer.", int(s.Addr.Port())+1),
			fmt.Sprintf("Start the server, and open UDP %d and %d in its firewall.", s.Addr.Port(), int(s.Addr.Port())+1),
		}
	case model.ServerUnsafe:
		if s.Canary.Blocked() {
			recheck += " The canary must be able to join for that, and last time " + s.Canary.Obstacle + "."
		}
		return Advice{
			"It sends us auth requests for the empty domain. It takes us for the official master and would " +
				"give kick rights to every account, so we confirm no logins on it.",
			fmt.Sprintf("Remove the mastername line that names us, and add us as a second auth server for the domain %s. %s", domain, recheck),
		}
	case model.ServerNoAuth:
		return Advice{
			fmt.Sprintf("Our canary tried a key for the domain %s, and the request never reached us.", domain),
			fmt.Sprintf("Check that its settings name us for exactly that domain, and have no serverauth line for it. %s", recheck),
		}
	case model.ServerBlocked:
		fix := "Log in on it once with a registered key, or leave it open to a guest for a minute."
		if s.RegisteredAt.IsZero() {
			fix = "Leave it open to a guest for a minute."
		}
		return Advice{"Our canary could not check it: " + s.Canary.Obstacle + ".", fix}
	default:
		return Advice{"Our canary is about to join it, to see whether it uses our auth.", "Wait a few seconds."}
	}
}
