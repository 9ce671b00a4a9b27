// Package integrations holds the patch for each kind of game server, and the steps
// that install it. The portal shows them, and a test holds the operators' guide to them.
package integrations

import (
	"embed"
	"fmt"
	"slices"
)

//go:embed */sauerworld.patch
var patches embed.FS

// Server is a kind of game server.
type Server struct {
	// ID is its folder here, and Name what players call it.
	ID, Name string
	// Repo is where a mod's source is, and Revision the one that was tested.
	Repo, Revision string
	// Patch makes it send match records. It is empty for a server that needs none.
	Patch string

	folder  string // in which to apply the patch
	rebuild string // how, if the patch changes the program
	config  string // where the setting goes
	setting string // a format for the domain, host and port
	extra   string // more to say about the setting
}

const (
	cubeScript = "addstatsserver %s %s %d"
	asBefore   = "Build the server again, the way you built it before."
	checkout   = "the top folder of your checkout"
	serverInit = "Add this to server-init.cfg."
)

// Servers returns them all, the stock server first.
func Servers() []Server { return slices.Clone(servers) }

var servers = withPatches([]Server{
	{
		ID: "vanilla", Name: "the stock server", folder: "the folder of the 2020 edition's source that holds fpsgame/",
		rebuild: "Build sauer_server there with make server.", config: serverInit, setting: cubeScript,
	},
	{
		ID: "p1xbraten", Name: "p1xbraten", Repo: "https://github.com/sauerbraten/p1xbraten", Revision: "a7b8328",
		folder: checkout, rebuild: asBefore, config: serverInit, setting: cubeScript,
		extra: "Remove any addauthserver and addautoauthdomain line for the same domain.",
	},
	{
		ID: "zeromod", Name: "zeromod", Repo: "https://github.com/andrius4669/zeromod-sauerbraten", Revision: "7ad9d10",
		folder: checkout, rebuild: asBefore, config: serverInit, setting: cubeScript + "\nextinfo_ident 1",
		extra: "Remove any addmaster block for the same domain.",
	},
	{
		ID: "remod", Name: "remod", Repo: "https://github.com/vasyahuyasa/remod-sauerbraten", Revision: "bede188",
		folder: checkout, rebuild: asBefore, config: serverInit, setting: cubeScript,
		extra: "Remove any addauthserver line and reqauth handler for the same domain.",
	},
	{
		ID: "spaghettimod", Name: "spaghettimod", Repo: "https://github.com/benzomatic/spaghettimod", Revision: "8ade3ec",
		folder: checkout, config: "Put this in a new file, script/load.d/3000-sauerworld.lua.", setting: `require"stats.stats".add(%q, %q, %d)`,
		extra: "It needs Lua's socket and posix libraries: lua-socket and lua-posix on Debian.",
	},
	{
		ID: "waiter", Name: "waiter", Repo: "https://github.com/sauerbraten/waiter", Revision: "727d1a2",
		config: "Set these two in config.json.", setting: `"stats_server_address": "%[2]s:%[3]d",` + "\n" + `"stats_server_auth_domain": %[1]q`,
		extra: "Leave master_server_address as it is.",
	},
})

func withPatches(all []Server) []Server {
	for i := range all {
		patch, _ := patches.ReadFile(all[i].ID + "/sauerworld.patch") // a server that needs none has none
		all[i].Patch = string(patch)
	}
	return all
}

// Find returns the server with an ID.
func Find(id string) (Server, bool) {
	if at := slices.IndexFunc(servers, func(s Server) bool { return s.ID == id }); at >= 0 {
		return servers[at], true
	}
	return Server{}, false
}

// PatchPath is where the portal serves the patch.
func (s Server) PatchPath() string { return "/integrations/" + s.ID + "/sauerworld.patch" }

// Site is one Sauerworld, as a game server reaches it. Its fields go into
// commands as they are, so they must have been checked.
type Site struct {
	// PortalURL has no last slash.
	PortalURL    string
	Domain, Host string
	Port         int
}

// Step is one thing for an operator to do.
type Step struct {
	Text string
	// Code is the lines to type or paste, if there are any.
	Code string
}

// Steps returns what takes the server from its source to reporting to a site.
func (s Server) Steps(site Site) []Step {
	var steps []Step
	if s.Patch != "" {
		steps = append(steps, Step{
			Text: "Apply the patch in " + s.folder + ". If any of it does not fit, git says so and changes nothing.",
			Code: "curl -fO " + site.PortalURL + s.PatchPath() + "\ngit apply sauerworld.patch",
		})
	}
	if s.rebuild != "" {
		steps = append(steps, Step{Text: s.rebuild})
	}
	setting := Step{Text: s.config, Code: fmt.Sprintf(s.setting, site.Domain, site.Host, site.Port)}
	if s.extra != "" {
		setting.Text += " " + s.extra
	}
	return append(steps, setting, Step{Text: "Restart the server."})
}
