package app

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sauerworld/sauerworld/internal/limit"
)

// The roles that a node can play.
const (
	roleMaster = "master"
	roleLobby  = "lobby"
	rolePortal = "portal"
)

// settings holds every flag of a serving node but its database.
type settings struct {
	Roles        []string    `default:"master,lobby,portal" enum:"master,lobby,portal" help:"What this node runs."`
	Domain       string      `default:"sauerworld" help:"The auth domain that players' keys are filed under."`
	PublicHost   string      `placeholder:"HOST" help:"The name or address at which players reach this machine (default: the address that the asker reached)."`
	PortalURL    string      `placeholder:"URL" help:"The portal's address as players are told it in the game. Set it behind a proxy (default: from --public-host and --http-addr)."`
	Trust        limit.Trust `default:"127.0.0.1/32" placeholder:"CIDR" help:"Servers are ranked while they are here, and peers here are exempt from rate limits. Repeats (default: ${default})."`
	Registration string      `default:"prepared" enum:"prepared,open" help:"Who may register: those prepared by an admin or by gauth, or anyone (open)."`

	WebhooksAllowPrivate bool `help:"Let webhooks reach this machine and private networks."`

	MasterAddr  string `group:"Addresses" default:":28787" help:"TCP address of the master."`
	LobbyAddr   string `group:"Addresses" default:":28785" help:"UDP address of the lobby, which takes the next port too."`
	HTTPAddr    string `group:"Addresses" placeholder:"ADDR" help:"TCP address of the portal (default: :8080, or :443 with --https)."`
	MetricsAddr string `group:"Addresses" placeholder:"ADDR" help:"TCP address for Prometheus and pprof. Keep it private (default: off)."`
	GauthMaster string `group:"Addresses" default:"master.sauerbraten.org:28787" help:"The official master, dialled only when a visitor tries gauth or takes a new name."`
	LobbyMaster string `group:"Addresses" placeholder:"ADDR" help:"The master at which the lobby tests keys (default: this node's)."`

	HTTPS         string      `name:"https" group:"HTTPS and proxies" xor:"certificate" placeholder:"NAME" help:"Serve the portal at https://NAME, with a certificate from Let's Encrypt, whose terms you accept by this."`
	ACMEDirectory string      `name:"acme-directory" group:"HTTPS and proxies" placeholder:"URL" help:"Another ACME authority for --https."`
	TLSCert       string      `group:"HTTPS and proxies" and:"tls" xor:"certificate" placeholder:"FILE" help:"Serve the portal over HTTPS with this PEM certificate chain. It is read again when it changes."`
	TLSKey        string      `group:"HTTPS and proxies" and:"tls" placeholder:"FILE" help:"The private key of --tls-cert."`
	TrustedProxy  limit.Trust `group:"HTTPS and proxies" placeholder:"CIDR" help:"Proxies here are believed about who their clients are. Repeats (default: none)."`
	ProxyAddr     string      `group:"HTTPS and proxies" placeholder:"ADDR" help:"A second TCP address of the master, for a --trusted-proxy that speaks the PROXY protocol (default: off)."`
}

// These values end up in lines that players paste or are sent.
var (
	validDomain = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)
	validHost   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9.-]{0,252}$`)
	validURL    = regexp.MustCompile(`^https?://[A-Za-z0-9][A-Za-z0-9.:/_~-]{0,191}$`)
)

// Validate is called by kong, and refuses settings that cannot work.
func (s *settings) Validate() error {
	switch {
	case len(s.Roles) == 0:
		return errors.New("--roles needs at least one of master, lobby and portal")
	case !validDomain.MatchString(s.Domain):
		return errors.New("--domain takes up to 64 letters, digits, dots, dashes and underscores")
	case s.HTTPS != "" && !isDomainName(s.HTTPS):
		return errors.New("--https takes a name that leads to this machine, such as sauer.example.org, with no scheme and no port")
	case s.PublicHost != "" && !validHost.MatchString(s.PublicHost):
		return errors.New("--public-host takes a host name or an IPv4 address, with no scheme and no port")
	case s.PortalURL != "" && !validURL.MatchString(s.PortalURL):
		return errors.New("--portal-url takes an address such as https://stats.example.org, of up to 200 characters and with no query")
	case s.ProxyAddr != "" && len(s.TrustedProxy) == 0:
		return errors.New("--proxy-addr needs --trusted-proxy, the address that the proxy connects from")
	}
	return nil
}

func isDomainName(name string) bool {
	return validHost.MatchString(name) && strings.Contains(strings.Trim(name, "."), ".") && net.ParseIP(name) == nil
}

// AfterApply is called by kong, and fills in the defaults that depend on --https.
func (s *settings) AfterApply() error {
	if s.HTTPS = strings.TrimSuffix(strings.ToLower(s.HTTPS), "."); s.HTTPS == "" {
		s.HTTPAddr = cmp.Or(s.HTTPAddr, ":8080")
		return nil
	}
	// Whatever port the portal listens on, the authority must have reached it at 443.
	s.HTTPAddr, s.PublicHost, s.PortalURL = cmp.Or(s.HTTPAddr, ":443"), cmp.Or(s.PublicHost, s.HTTPS), cmp.Or(s.PortalURL, "https://"+s.HTTPS)
	return nil
}

func (s *settings) servesTLS() bool { return s.HTTPS != "" || s.TLSCert != "" }

func (s *settings) plays(role string) bool { return slices.Contains(s.Roles, role) }

// publicURL returns where players find a portal that listens on the given address, or "" if
// that would be a guess. Their game server has reached this machine at reached.
func (s *settings) publicURL(listening string, reached netip.Addr) string {
	if s.PortalURL != "" {
		return strings.TrimRight(s.PortalURL, "/")
	}
	host, port, err := net.SplitHostPort(listening)
	bound, _ := netip.ParseAddr(host)
	everywhere := host == "" || bound.IsUnspecified()
	switch {
	case err != nil, !s.plays(rolePortal), len(s.TrustedProxy) > 0:
		return ""
	case s.PublicHost != "" && !bound.IsLoopback():
		host = s.PublicHost
	case s.PublicHost != "", bound.IsLoopback() && !reached.IsLoopback():
		return "" // Players reach it only if something forwards to it.
	case s.TLSCert != "":
		return "" // The certificate is for a name.
	case everywhere && reached.IsLoopback():
		return "" // The game server is on this machine, but its players are not.
	case everywhere:
		host = reached.String()
	}
	scheme, usual := "http://", ":80"
	if s.TLSCert != "" {
		scheme, usual = "https://", ":443"
	}
	return scheme + strings.TrimSuffix(net.JoinHostPort(host, port), usual)
}

var prefixType = reflect.TypeFor[netip.Prefix]()

// decodePrefix reads a network in CIDR notation, or a bare address as a network of one.
func decodePrefix(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("network", &text); err != nil {
		return err
	}
	prefix, err := netip.ParsePrefix(text)
	if addr, addrErr := netip.ParseAddr(text); addrErr == nil {
		prefix, err = addr.Prefix(addr.BitLen())
	}
	if err != nil {
		return fmt.Errorf("%q is not an address or a network such as 192.0.2.0/24", text)
	}
	target.Set(reflect.ValueOf(prefix.Masked()))
	return nil
}
