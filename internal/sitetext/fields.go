package sitetext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/markdown"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Form is the shape of a text.
type Form uint8

// The forms.
const (
	Line Form = iota
	Link
	Markdown
)

// Field describes one of the host's texts.
type Field struct {
	Text        model.SiteText
	Form        Form
	MaxLen      int
	Label, Hint string
}

// Fields returns them all, in the order in which they are edited.
func Fields() []Field {
	return []Field{
		{model.SiteName, Line, 32, "Site name", "It heads every page."},
		{model.SiteContact, Line, 80, "Who to ask, and where", "For example: pix on Discord. The lobby says this wherever it sends someone to an admin."},
		{model.SiteContactLink, Link, 120, "Contact link", "A web page on which to reach you."},
		{model.SiteChatLink, Link, 120, "Chat link", "An invitation to your community's chat."},
		{model.SiteRules, Markdown, 8000, "Rules", "Markdown, without HTML or images."},
		{model.SitePrivacy, Markdown, 2000, "Your part of the privacy page", "Who runs the site, how long you keep backups, and what your proxy logs. Markdown."},
	}
}

// FieldOf returns the field of a text, or NotFound.
func FieldOf(text model.SiteText) (Field, error) {
	var names []string
	for _, f := range Fields() {
		if f.Text == text {
			return f, nil
		}
		names = append(names, string(f.Text))
	}
	return Field{}, model.Errorf(model.NotFound, "the site's texts are %s", strings.Join(names, ", "))
}

// Parse returns what was typed as it is stored, or model.Invalid. Any text may be empty.
func (f Field) Parse(typed string) (string, error) {
	text := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	unfit := func(r rune) bool { return unicode.IsControl(r) && (f.Form != Markdown || r != '\n' && r != '\t') }
	switch length := utf8.RuneCountInString(text); {
	case length > f.MaxLen:
		return "", model.Errorf(model.Invalid, "that is %d characters: shorten it to %d", length, f.MaxLen)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unfit):
		return "", model.Errorf(model.Invalid, "that holds a line break or a control character, which it may not")
	case f.Form == Link && text != "" && !markdown.IsWebAddress(text):
		return "", model.Errorf(model.Invalid, "a link must be a whole address that begins with https:// or http://")
	case f.Form == Markdown:
		return text, markdown.Check(text)
	}
	return text, nil
}
