// Package app is the program's shell: it reads flags, opens the database and
// the ports, wires the roles together and shuts them down in order. It holds
// no rule of its own.
package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// Exit statuses. Go gives a panic the status 2 as well.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
)

// cli is the command line. A command is a struct of its flags with the method
// Run(context.Context, *console) error. Each flag is also read from the
// variable SAUERWORLD_ followed by its name.
type cli struct {
	Serve serveCmd `cmd:"" default:"withargs" help:"Run the master, the lobby and the portal (the default)."`
	Demo  demoCmd  `cmd:"" help:"Serve the portal with a simulated league, from a throw-away database."`

	Admin   adminCmd   `cmd:"" help:"Run an admin command, such as promote NAME. Works while serve runs."`
	Import  importCmd  `cmd:"" help:"Add past matches from CSV, or accounts from a master's or a server's file, all or none."`
	Backup  backupCmd  `cmd:"" help:"Write a consistent copy of the database, also while serve runs."`
	Restore restoreCmd `cmd:"" help:"Load a backup into an empty database, SQLite or MySQL."`

	Health healthCmd `cmd:"" help:"Check that the roles answer on this machine, given the same settings as serve."`

	Conformance conformanceCmd `cmd:"" help:"Have scripted players test a game server's records, against a throw-away master."`

	LogLevel  slog.Level       `default:"info" placeholder:"LEVEL" help:"Log at this level and above: debug, info, warn or error (default: ${default})."`
	LogFormat string           `default:"text" enum:"text,json" help:"Log as text or as json."`
	Version   kong.VersionFlag `env:"-" help:"Print the version and exit."`
}

// console is how a command speaks: out to the person who ran it, log for the record.
type console struct {
	out io.Writer
	log *slog.Logger
}

// Main runs the command in args until it is done or the process is told to
// stop, and returns the exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	addSpareThread()
	go limitGarbage(ctx)
	return run(ctx, args, stdout, stderr)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var (
		c        cli
		answered bool // by --help or --version
	)
	parsed, err := kong.Must(&c,
		kong.Name("sauerworld"),
		kong.Description("A master server, an in-game lobby and a web portal for Cube 2: Sauerbraten."),
		kong.DefaultEnvars("SAUERWORLD"),
		kong.Vars{"version": fmt.Sprintf("sauerworld %s (%s, %s/%s)", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)},
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Help(printHelp),
		kong.BindFor(ctx),
		kong.TypeMapper(prefixType, kong.MapperFunc(decodePrefix)),
	).Parse(args)
	if answered {
		return exitOK
	}
	if err != nil {
		fmt.Fprintf(stderr, "sauerworld: %s (see sauerworld --help)\n", oneLine(err))
		return exitUsage
	}
	if err := parsed.Run(&console{out: stdout, log: c.logger(stderr)}); err != nil {
		fmt.Fprintf(stderr, "sauerworld: %s\n", oneLine(err))
		return exitFailure
	}
	return exitOK
}

// printHelp follows the list of commands with the help of serve, whose flags
// work with no command named.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, parsed); err != nil || parsed.Selected() != nil {
		return err
	}
	serve, err := kong.Trace(parsed.Kong, []string{"serve"})
	if err != nil {
		return err
	}
	fmt.Fprintln(parsed.Stdout)
	return kong.DefaultHelpPrinter(options, serve)
}

func (c *cli) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// password matches the secret in a URL or in a DSN of Go's MySQL driver.
// Errors quote what was typed, and a URL typed in the wrong place is no exception.
var password = regexp.MustCompile(`(://[^:/\s]*:).*(@)|(\w:)\S*(@tcp\()`)

// oneLine words err for the terminal: on one line, with no password in it.
func oneLine(err error) string {
	// The mask is the word that advice about URLs has in that place, so advice passes unchanged.
	return password.ReplaceAllString(strings.ReplaceAll(err.Error(), "\n", "; "), "${1}${3}PASSWORD${2}${4}")
}

// release is set by the linker in builds that have no version control at hand.
var release string

// version is the release's tag, or else what Go recorded about the commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
