package templates

// Slip is a mistake in one field of a form that asks for a list. The page is drawn without that field.
type Slip struct {
	// Field is the parameter, and Typed what it held.
	Field, Typed string
	// Message says what is wrong, as a clause.
	Message string
	// Suggestions are values that may have been meant.
	Suggestions []string
}
