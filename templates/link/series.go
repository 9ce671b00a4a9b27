package link

import "strconv"

// AllSeries is the path above every series.
const AllSeries = "/series"

// The pages under a clan's that are about its wars.
const (
	Wars            = "/wars"
	Challenge       = "/challenge"
	AnswerChallenge = "/challenge/answer"
)

// Series is the series that has a match as one of its games.
func Series(matchID int64) string { return AllSeries + "/" + strconv.FormatInt(matchID, 10) }

// ClanWars lists a clan's wars.
func ClanWars(tag string) Address { return To(Clan(tag) + Wars) }
