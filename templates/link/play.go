package link

import "strconv"

// The pages for finding a duel.
const (
	Play         = "/play"
	AskForDuel   = "/play/ask"
	WithdrawDuel = "/play/withdraw"
)

// PlayLive has the live parts of Play as an account sees them, or with the id 0 a guest.
func PlayLive(accountID int64) string { return Live + Play + "/" + strconv.FormatInt(accountID, 10) }
