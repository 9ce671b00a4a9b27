package webhook

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestAddressesThatMayBeDialled(t *testing.T) {
	// The answers are for https by default, for https with private addresses allowed, and for plain http with those.
	for addresses, want := range map[string][3]error{
		"192.0.2.1 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:192.0.2.1 64:ff9b::c000:201":                                         {nil, nil, errPlain},
		"127.0.0.1 127.9.9.9 10.0.0.1 172.31.0.1 192.168.1.1 100.64.0.1 ::1 fd12::1 fd12::1%eth0 ::ffff:10.0.0.1 64:ff9b::7f00:1": {errPrivate, nil, nil},
		"169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe fe80::1%eth0 fd00:ec2::254 100.100.100.200 168.63.129.16 192.0.0.192 " +
			"0.0.0.0 0.1.2.3 :: ::7f00:1 2002:7f00:1:: 2001::1 64:ff9b:1::1 fec0::1 224.0.0.1 ff02::1 255.255.255.255 198.18.0.1": {errNoHost, errNoHost, errNoHost},
	} {
		for text := range strings.FieldsSeq(addresses) {
			addr := netip.MustParseAddr(text)
			expect(t, text, [3]error{reach{public: true}.check(addr), reach{public: true, private: true}.check(addr), reach{private: true}.check(addr)}, want)
		}
	}
}

func TestCheckKeys(t *testing.T) {
	const good = "https://example.org/" + token
	for _, c := range []struct {
		format            model.WebhookFormat
		url, secret, want string
	}{
		{model.FormatDiscord, good, "", ""},
		{model.FormatJSON, good, secretKey, ""},
		{model.FormatJSON, good, strings.TrimPrefix(secretKey, "whsec_"), ""},
		{model.FormatJSON, good, "", "takes a secret"},
		{model.FormatJSON, good, "c2hvcnQ=", "takes a secret"},
		{model.FormatJSON, secretKey, good, "starts with https"},
		{model.FormatJSON, "https://ptb.Discord.com/api/webhooks/1/" + token, secretKey, "takes the discord format"},
		{model.FormatDiscord, good, secretKey, "takes no secret"},
		{model.FormatDiscord, "example.org/" + token, "", "starts with https"},
		{model.FormatDiscord, "file:///" + token, "", "starts with https"},
		{model.FormatDiscord, good + "%zz", "", "starts with https"},
		{model.FormatDiscord, good + " x", "", "no spaces"},
		{model.FormatDiscord, good + strings.Repeat("x", maxURL), "", "at most"},
	} {
		var got string
		if err := CheckKeys(c.format, model.WebhookKeys{URL: c.url, Secret: c.secret}); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") || strings.Contains(got, token) || strings.Contains(got, "AAEC") {
			t.Errorf("%s %s: got %q, want %q", c.format, c.url, got, c.want)
		}
	}
}
