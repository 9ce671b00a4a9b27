package link

import "strconv"

// The pages of events that take no number.
const (
	Events   = "/events"
	NewEvent = "/events/new"
	Calendar = "/events.ics"
)

// Event is an event's page.
func Event(id int64) string { return Events + "/" + strconv.FormatInt(id, 10) }

// Pairing is the page of the pairing that has this key in its event.
func Pairing[Key ~string](eventID int64, key Key) string {
	return Event(eventID) + "/pairings/" + string(key)
}
