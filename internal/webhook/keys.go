package webhook

import (
	"encoding/base64"
	"net/url"
	"strings"
	"unicode"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	maxURL = 1000
	// A secret has the sizes in bytes that Standard Webhooks allows.
	minSecret, maxSecret = 24, 64
	secretPrefix         = "whsec_"
)

// CheckKeys refuses an address or a secret that cannot work in a format, without repeating either.
// Whether the address may be reached is checked only when it is dialled.
func CheckKeys(format model.WebhookFormat, keys model.WebhookKeys) error {
	address, err := url.Parse(keys.URL)
	odd := strings.ContainsFunc(keys.URL, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	if err != nil || odd || len(keys.URL) > maxURL || address.Scheme != "https" && address.Scheme != "http" || address.Hostname() == "" {
		return model.Errorf(model.Invalid, "a webhook's address starts with https://, and has no spaces and at most %d characters", maxURL)
	}
	if format == model.FormatDiscord {
		if keys.Secret != "" {
			return model.Errorf(model.Invalid, "the discord format takes no secret")
		}
		return nil
	}
	if isDiscord(address.Hostname()) {
		return model.Errorf(model.Invalid, "that is an address of Discord, which takes the discord format")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(keys.Secret, secretPrefix))
	if err != nil || len(key) < minSecret || len(key) > maxSecret {
		return model.Errorf(model.Invalid, "the json format takes a secret of %d to %d bytes in base64: make one with openssl rand -base64 32", minSecret, maxSecret)
	}
	return nil
}

func isDiscord(host string) bool {
	host = "." + strings.ToLower(host)
	return strings.HasSuffix(host, ".discord.com") || strings.HasSuffix(host, ".discordapp.com")
}
