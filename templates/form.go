package templates

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The names of the fields that every form may carry.
const (
	TokenField     = "token"
	ConfirmedField = "confirmed"
)

// Visitor is who is signed in. The zero value is nobody.
type Visitor struct {
	Name string
	// Registered is false for one of the staff who has no account yet.
	Registered, Staff, Admin bool
	// Token must come back with each form.
	Token string
}

// Attempt is a form that was sent and refused. The zero value is none.
type Attempt struct {
	// Action is where the form was sent.
	Action string
	Typed  url.Values
	// Problem says what to change, and Field where, if one field is to blame.
	Problem, Field string
}

// Form is a form that changes something.
type Form struct {
	// Title and Intro head a page that holds nothing but this form.
	Title, Intro string
	// Action is where the form goes. Empty means the page's own path.
	Action string
	Fields []Field
	Button string
	// Danger marks a change that cannot be undone.
	Danger bool
	// Quiet tones down the button of a form that is one of many on its page.
	Quiet bool
	// Back is where Cancel leads, if there is to be such a link.
	Back string
}

// FieldKind says how a field is filled in.
type FieldKind uint8

// The kinds.
const (
	TextField   FieldKind = iota
	LongField             // several lines
	SecretField           // a code, which is never sent back to the browser
	CheckField            // ticked if its value is not empty
	ChoiceField           // one of Options
	HiddenField
	NumberField
	TimeField // a day and a time of day, as [TimeLayout] writes them
)

// TimeLayout is the value of a TimeField.
const TimeLayout = "2006-01-02T15:04"

// Field is one question of a form.
type Field struct {
	Kind              FieldKind
	Name, Label, Hint string
	// Value fills the field until the visitor has typed something else.
	Value string
	// Max is the most characters, or 0. It is stated, not enforced: a browser would cut a pasted text without a word.
	Max      int
	Optional bool
	Options  []Option
	// Section is a heading above the field. Short fields stand side by side where there is room.
	Section string
	Short   bool
}

// Option is one answer of a ChoiceField.
type Option struct{ Value, Label string }

// Question asks whether a change that cannot be undone is meant.
type Question struct{ Title, Text, Button, Back string }

// Secret is a page that shows something once.
type Secret struct {
	Title, Text string
	// Lines can each be copied.
	Lines []string
	Back  string
}

// shownField is a field as it is drawn.
type shownField struct {
	Field
	ID, Problem string
}

func (f Frame) actionOf(form Form) string { return cmp.Or(form.Action, f.Here.Path) }

// refused reports whether form is the one that was sent. Forms that share an action differ in their hidden fields.
func (f Frame) refused(form Form) bool {
	return f.Attempt.Action == f.actionOf(form) && !slices.ContainsFunc(form.Fields, func(field Field) bool {
		return field.Kind == HiddenField && field.Value != f.Attempt.Typed.Get(field.Name)
	})
}

// fieldsOf returns a form's fields with what was typed into them, if the form was refused.
func (f Frame) fieldsOf(form Form) []shownField {
	parts := []string{f.actionOf(form)}
	for _, field := range form.Fields {
		if field.Kind == HiddenField {
			parts = append(parts, field.Value)
		}
	}
	id := strings.Join(parts, "-")
	shown, refused := make([]shownField, len(form.Fields)), f.refused(form)
	for i, field := range form.Fields {
		shown[i] = shownField{Field: field, ID: url.QueryEscape(strings.ReplaceAll(id, "/", "-")) + "-" + field.Name}
		if refused && field.Kind != SecretField {
			shown[i].Value = f.Attempt.Typed.Get(field.Name)
		}
		if refused && field.Name == f.Attempt.Field {
			shown[i].Problem = f.Attempt.Problem
		}
	}
	return shown
}

func (s shownField) hint() string {
	if s.Max == 0 {
		return s.Hint
	}
	return strings.TrimSpace(s.Hint + " At most " + strconv.Itoa(s.Max) + " characters.")
}

// attributes are those that every kind of control has.
func (s shownField) attributes() map[string]any {
	all := map[string]any{"id": s.ID, "name": s.Name, "required": !s.Optional && s.Kind != CheckField}
	var describers []string
	if s.hint() != "" {
		describers = append(describers, s.ID+"-hint")
	}
	if s.Problem != "" {
		describers = append(describers, s.ID+"-problem")
		all["aria-invalid"], all["autofocus"] = "true", true
	}
	if len(describers) > 0 {
		all["aria-describedby"] = strings.Join(describers, " ")
	}
	return all
}

// Form returns the form that sends typed again, confirmed.
func (q Question) Form(typed url.Values) Form {
	form := Form{Title: q.Title, Intro: q.Text, Button: q.Button, Back: q.Back, Danger: true}
	for name, values := range typed {
		for _, value := range values {
			if name != TokenField && name != ConfirmedField {
				form.Fields = append(form.Fields, Field{Kind: HiddenField, Name: name, Value: value})
			}
		}
	}
	form.Fields = append(form.Fields, Field{Kind: HiddenField, Name: ConfirmedField, Value: "yes"})
	return form
}
