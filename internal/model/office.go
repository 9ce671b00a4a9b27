package model

// Office is what an admin key makes its holder.
type Office uint8

// The offices. The numbers are stored.
const (
	OfficeAdmin Office = iota
	OfficeModerator
	OfficeOrganiser
)

// String returns "admin", "moderator" or "organiser".
func (o Office) String() string {
	switch o {
	case OfficeAdmin:
		return "admin"
	case OfficeModerator:
		return "moderator"
	}
	return "organiser"
}

// Title returns the office with its article, as in "an admin".
func (o Office) Title() string {
	if o == OfficeModerator {
		return "a " + o.String()
	}
	return "an " + o.String()
}
