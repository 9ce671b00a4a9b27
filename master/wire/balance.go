package wire

import (
	"math"

	"github.com/sauerworld/sauerworld/master/record"
)

// BalanceRequest is a player's wish to hear the fairest teams. The match's record so far must follow it.
type BalanceRequest struct {
	Match record.ID
	// Player is the asker's [record.Player.Number].
	Player uint16
}

// AppendBalance appends a request.
func AppendBalance(dst []byte, r BalanceRequest) []byte {
	return end(appendNumber(appendWord(begin(dst, Balance), r.Match.String()), r.Player))
}

// ParseBalance reads the rest of a balance line, and reports whether it could.
func ParseBalance(rest string) (BalanceRequest, bool) {
	w := words(rest)
	match, err := record.ParseID(w.next())
	player, ok := w.number()
	if err != nil || !ok || player < 0 || player > math.MaxUint16 {
		return BalanceRequest{}, false
	}
	return BalanceRequest{match, uint16(player)}, true
}
