package templates

import "github.com/sauerworld/sauerworld/templates/link"

// Slip is a mistake in one field of a form that asks for a list. The page is drawn without that field.
type Slip struct {
	// Field is the parameter, and Typed what it held.
	Field, Typed string
	// Message says what is wrong, as a clause.
	Message string
	// Suggestions are values that may have been meant.
	Suggestions []string
}

// typed returns what a field of a form should hold: what the visitor typed, even if it was a slip.
func (f Frame) typed(field string) string {
	for _, slip := range f.Slips {
		if slip.Field == field {
			return slip.Typed
		}
	}
	return f.Here.Get(field)
}

// mended returns the page's address with one slip put right. The others stay, to be mended in turn.
func (f Frame) mended(field, value string) link.Address {
	address := f.Here
	for _, slip := range f.Slips {
		address = address.With(slip.Field, slip.Typed)
	}
	return address.With(field, value)
}
