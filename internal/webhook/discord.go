package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// discordLength is the most characters of a message. They are counted here in UTF-16, which never gives fewer.
	discordLength = 2000
	// titleLength leaves the lines room, however long a title is.
	titleLength = 500
	// suppressEmbeds is the flag that keeps Discord from fetching a preview of the link.
	suppressEmbeds = 1 << 2
)

type discordBody struct {
	Content         string `json:"content"`
	AllowedMentions struct {
		// Parse is empty, and not null, so that nobody is notified.
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`
}

// discordRequest writes a message for Discord's Execute Webhook.
func discordRequest(ctx context.Context, keys model.WebhookKeys, m message) (*http.Request, error) {
	body, err := json.Marshal(discordBody{Content: discordContent(m.Notice, m.link()), Flags: suppressEmbeds})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, keys.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// Without wait, Discord answers with success even if it loses the message.
	query := request.URL.Query()
	query.Set("wait", "true")
	request.URL.RawQuery = query.Encode()
	return request, nil
}

// discordContent is a bold title, as many of the lines as fit, and the link.
func discordContent(n model.Notice, link string) string {
	text := "**" + plain(titleLength, n.Title) + "**"
	if link != "" {
		link = "\n<" + link + ">"
	}
	if len(n.Lines) > 0 {
		text += "\n" + plain(discordLength-len16(text+link)-1, n.Lines...)
	}
	return text + link
}

// plain writes lines so that Discord shows them as they are, in at most room characters.
func plain(room int, lines ...string) string {
	var text strings.Builder
	add := func(piece string) bool {
		if room -= len16(piece); room < 1 {
			piece = "…"
		}
		text.WriteString(piece)
		return room >= 1
	}
	for i, line := range lines {
		if i > 0 && !add("\n") {
			break
		}
		for _, r := range strings.Join(strings.Fields(line), " ") {
			if !add(escape(r)) {
				return text.String()
			}
		}
	}
	return text.String()
}

// escape puts a backslash before all ASCII punctuation, which is what Discord's markup, links and emoji are made of.
func escape(r rune) string {
	switch {
	case !unicode.IsPrint(r):
		return "" // such as the marks that turn text around
	case r == '@':
		return "\\@\u200b" // The space without width is for a bridge that passes the text on, and its own mentions with it.
	case r <= unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)):
		return `\` + string(r)
	}
	return string(r)
}

func len16(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// readDiscordAnswer adds Discord's rules on rate limits and dead webhooks. It bans an address that keeps breaking them.
func readDiscordAnswer(response *http.Response, body []byte) outcome {
	o := readAnswer(response, body)
	if response.Header.Get("X-Ratelimit-Remaining") == "0" {
		o.wait = max(o.wait, seconds(response.Header.Get("X-Ratelimit-Reset-After")))
	}
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		var limit struct {
			RetryAfter json.Number `json:"retry_after"`
		}
		_ = json.Unmarshal(body, &limit) // The header, or else the usual pause, will do.
		o.wait = max(o.wait, seconds(limit.RetryAfter.String()))
	case http.StatusUnauthorized, http.StatusNotFound:
		o.gone = true
	}
	return o
}
