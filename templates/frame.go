// Package templates holds the portal's pages as templ components. A page is
// given a [Frame] and the views that it shows; it asks for nothing itself.
//
// The files named *_templ.go are generated from the .templ files beside them.
package templates

//go:generate go tool templ generate

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates/link"
)

// Frame is what every page knows of the site and of the request.
type Frame struct {
	// Here is the page's own address, with the parameters that it understood.
	Here link.Address
	// Origin makes a path absolute: a scheme, a host and perhaps a port.
	Origin string
	// Host is the name by which players reach this machine.
	Host string
	// Domain is the auth domain.
	Domain                string
	LobbyPort, MasterPort uint16
	Site                  model.Site
	Demo                  bool
	Now                   time.Time

	Visitor Visitor
	// Notice says what the last form did, and Attempt why it did nothing.
	Notice  string
	Attempt Attempt
	// Slips are the mistakes in the form that asked for this page.
	Slips []Slip
}

// Shared returns the frame without the visitor and the moment, for what is drawn once and sent to many.
func (f Frame) Shared() Frame {
	return Frame{Origin: f.Origin, Host: f.Host, Domain: f.Domain, MasterPort: f.MasterPort, Demo: f.Demo}
}

// Connect returns the console line that joins a game server.
func Connect(host string, port uint16) string { return fmt.Sprintf("/connect %s %d", host, port) }

func (f Frame) connect(s model.Server) string { return Connect(s.Host(f.Host), s.Addr.Port()) }

// head is what a page says of itself to browsers and link previews.
type head struct {
	Title, Description string
	// Section is the path of the navigation link to mark.
	Section string
	// Feed holds the filters of the feed to announce; the zero value is all matches.
	Feed link.Address
}

func (h head) feed() string { return h.Feed.Without(link.Cursor).At(link.Feed).String() }

// choice is a link in a menu, or an option in a list.
type choice struct {
	Text, Value string
	Current     bool
}

func sections(current string) []choice {
	menu := []choice{
		{Text: "Play", Value: link.Play},
		{Text: "Ladders", Value: link.Leaderboard},
		{Text: "Matches", Value: link.Matches},
		{Text: "Events", Value: link.Events},
		{Text: "Clans", Value: link.Clans},
		{Text: "Servers", Value: link.Servers},
		{Text: "Maps", Value: link.Maps},
		{Text: "Log", Value: link.Log},
	}
	for i := range menu {
		menu[i].Current = menu[i].Value == current
	}
	return menu
}

// periodMenu offers the periods as links from here.
func periodMenu(here link.Address, current model.Period, anchor string) []choice {
	var menu []choice
	for _, p := range model.Periods() {
		menu = append(menu, choice{capital(p.Title()), here.With("period", p.String()).String() + anchor, p == current})
	}
	return menu
}

func modeOptions(current model.Mode) []choice {
	var options []choice
	for m := range model.Mode(model.ModeCount) {
		options = append(options, choice{m.String(), modeParam(m), m == current})
	}
	return options
}

func modeParam(m model.Mode) string { return fmt.Sprint(int(m)) }

func ladderOptions(current model.Ladder) []choice {
	var options []choice
	for _, l := range model.Ladders() {
		options = append(options, choice{l.Title(), l.String(), l == current})
	}
	return options
}

// Sentence gives a clause, such as an error's message, a capital and a full stop.
func Sentence(clause string) string {
	if clause == "" || strings.HasSuffix(clause, ".") {
		return capital(clause)
	}
	return capital(clause) + "."
}

func capital(text string) string {
	if text == "" {
		return ""
	}
	if rest, ok := strings.CutPrefix(text, "ffa"); ok {
		return "FFA" + rest
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

// pick returns yes if cond holds, and otherwise no.
func pick[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
