package app

import (
	"net/netip"
	"testing"

	"github.com/sauerworld/sauerworld/internal/limit"
)

func TestPlayersAreToldThePortalsAddressOnlyWhereItIsKnown(t *testing.T) {
	proxy := limit.Trust{netip.MustParsePrefix("127.0.0.1/32")}
	for _, tt := range []struct {
		settings
		listening, reached, want string
	}{
		{settings{}, "[::]:8080", "192.0.2.1", "http://192.0.2.1:8080"},
		{settings{}, "[::]:8080", "127.0.0.1", ""},
		{settings{}, "127.0.0.1:8080", "127.0.0.1", "http://127.0.0.1:8080"},
		{settings{}, "127.0.0.1:8080", "192.0.2.1", ""},
		{settings{}, "192.0.2.9:80", "127.0.0.1", "http://192.0.2.9"},
		{settings{PublicHost: "example.org"}, "[::]:8080", "127.0.0.1", "http://example.org:8080"},
		{settings{PublicHost: "example.org"}, "127.0.0.1:8080", "127.0.0.1", ""},
		{settings{PublicHost: "example.org", TLSCert: "cert.pem"}, "[::]:443", "192.0.2.1", "https://example.org"},
		{settings{TLSCert: "cert.pem"}, "[::]:443", "192.0.2.1", ""},
		{settings{PublicHost: "example.org", TrustedProxy: proxy}, "[::]:8080", "192.0.2.1", ""},
		{settings{PublicHost: "example.org", Roles: []string{roleMaster}}, ":8080", "192.0.2.1", ""},
		{settings{PortalURL: "https://example.org/", TrustedProxy: proxy}, "127.0.0.1:8080", "192.0.2.1", "https://example.org"},
	} {
		if tt.Roles == nil {
			tt.Roles = []string{roleMaster, rolePortal}
		}
		if got := tt.publicURL(tt.listening, netip.MustParseAddr(tt.reached)); got != tt.want {
			t.Errorf("%+v: got %q", tt, got)
		}
	}
}

func TestPortalURLMustBeAPlainAddress(t *testing.T) {
	for url, valid := range map[string]bool{
		"https://stats.example.org": true, "http://192.0.2.1:8080/": true,
		"example.org": false, "ftp://example.org": false, "https://a b": false, "https://example.org/?a=1": false, "https://user:pw@example.org": false,
	} {
		s := settings{Roles: []string{roleMaster}, Domain: "sauerworld", PortalURL: url}
		if err := s.Validate(); (err == nil) != valid {
			t.Errorf("%q: got %v", url, err)
		}
	}
}
