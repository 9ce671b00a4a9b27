package templates

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates/format"
	"github.com/sauerworld/sauerworld/templates/link"
)

// ConsolePage is the console's front page.
type ConsolePage struct {
	model.Waiting
	ClanRequests []model.ClanRequest
	Visitors     []model.Visitor
	Commands     []ConsoleCommand
	Admin        bool
}

// ConsoleCommand is a command that the visitor may run.
type ConsoleCommand struct{ Name, Help string }

// commandFields words the arguments of commands. One that is not here is labelled with its own name.
var commandFields = map[string]Field{
	"name":       {Label: "Account", Hint: "Its name."},
	"intoname":   {Label: "Into the account", Hint: "The name of the one that stays."},
	"reason":     {Label: "Reason", Hint: "It goes into the public log."},
	"length":     {Label: "Length", Hint: "Such as 30m, 12h, 7d or 2w."},
	"visitor":    {Label: "Visitor", Hint: "A number, a nickname or an account."},
	"entry":      {Label: "Log entry", Hint: "Its number, which ends the address of its page."},
	"match":      {Label: "Match", Hint: "Its number."},
	"server":     {Label: "Server", Hint: "Its number."},
	"intoserver": {Label: "Into the server", Hint: "The number of the one that stays."},
	"report":     {Label: "Report", Hint: "Its number."},
	"date":       {Label: "From", Hint: "A UTC day such as 2026-12-31. Leave it out for all past matches too."},
	"pubkey":     {Label: "Public key"},
	"ip":         {Label: "IP address"},
	"webhook":    {Label: "Webhook", Hint: "Its label: a word of your choice, which the public log shows."},
	"format": {Kind: ChoiceField, Label: "Format", Options: []Option{
		{string(model.FormatDiscord), "Discord"}, {string(model.FormatJSON), "Signed JSON"},
	}},
	"topics": {Label: "Topics", Hint: "all, or some of results, series, wars, events and games."},
	"url":    {Kind: SecretField, Label: "Address", Hint: "It is never shown again."},
	"secret": {Kind: SecretField, Label: "Secret", Hint: "For signed JSON only. Make one with: openssl rand -base64 32"},
}

// CommandField returns the field for a command's argument.
func CommandField(name string) Field {
	field, ok := commandFields[name]
	if !ok {
		field.Label = capital(name)
	}
	field.Name = name
	return field
}

// A tool is a link to a command on the subject of a page.
type tool struct {
	Label, Address string
	ForAdmins      bool
}

func newTool(label, command, input, value string) tool {
	return tool{Label: label, Address: link.Command(command).With(input, value).String()}
}

func adminTool(label, command, input, value string) tool {
	t := newTool(label, command, input, value)
	t.ForAdmins = true
	return t
}

func playerTools(a model.Account) []tool {
	tools := []tool{newTool("Ban", "ban", "name", a.Name), newTool("Ban for a while", "tempban", "name", a.Name)}
	if a.Banned {
		tools = []tool{newTool("Lift the ban", "unban", "name", a.Name)}
	}
	return append(tools, adminTool("Ban for cheating", "bancheater", "name", a.Name), newTool("Hide the name", "hidename", "name", a.Name))
}

func matchTools(m model.Match) []tool {
	id := format.ID(m.ID)
	texts, void := newTool("Hide its texts", "hidematch", "match", id), adminTool("Void", "void", "match", id)
	if m.Map == model.HiddenText {
		texts = newTool("Show its texts", "showmatch", "match", id)
	}
	if m.Void {
		void = adminTool("Undo the void", "unvoid", "match", id)
	}
	return []tool{texts, void}
}

func serverTools(s model.Server) []tool {
	id := format.ID(s.ID)
	ban, rank := newTool("Ban", "banserver", "server", id), adminTool("Rank", "rank", "server", id)
	if s.Banned {
		ban = newTool("Lift the ban", "unbanserver", "server", id)
	}
	if s.Ranked {
		rank = adminTool("Unrank", "unrank", "server", id)
	}
	return []tool{rank, ban, newTool("Ban its address", "banaddress", "server", id)}
}

func entryTool(e model.LogEntry) tool {
	if e.Event == model.EventHidden {
		return newTool("Show", "showentry", "entry", format.ID(e.ID))
	}
	return newTool("Hide", "hideentry", "entry", format.ID(e.ID))
}

// commandButton is a form that runs a command on one subject at a press.
func commandButton(label, command, input, value string) Form {
	return Form{Action: link.Command(command).Path, Button: label, Fields: []Field{hidden(input, value)}}
}
