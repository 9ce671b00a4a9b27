package mastercfg

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
)

// waiter skips the lines of its files that are comments.
var (
	commentLine = regexp.MustCompile(`(?m)^[ \t]*//.*`)
	startOfJSON = regexp.MustCompile(`^(?:\s|//.*\n)*(?:\{|\[(?:\s|//.*\n)*[{\]])`)
)

var errNotWaiters = errors.New(`look for a missing or spare comma, quote or bracket, since this is not a list like waiter's: [{"name": "NAME", "public_key": "PUBKEY"}, ...]`)

// readJSON reads waiter's users.json. The decoder's own errors are not shown, since they may quote a key.
func (cfg *Config) readJSON(text []byte) {
	text = commentLine.ReplaceAll(text, nil)
	list := json.NewDecoder(bytes.NewReader(text))
	line, counted := 1, 0
	// nextLine returns the line on which the next value starts.
	nextLine := func() int {
		start := len(text) - len(bytes.TrimLeft(text[list.InputOffset():], ", \t\r\n"))
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		return line
	}
	if first, _ := list.Token(); first != json.Delim('[') {
		cfg.bad.Add(line, errNotWaiters)
		return
	}
	for list.More() {
		var u struct {
			Name      string `json:"name"`
			Domain    string `json:"domain"`
			PublicKey string `json:"public_key"`
			Role      string `json:"role"`
		}
		nextLine()
		if list.Decode(&u) != nil {
			cfg.bad.Add(line, errNotWaiters)
			return
		}
		if u.Role != "" && u.Role != "none" {
			cfg.privileges.add(line)
		}
		cfg.bad.Add(line, cfg.add(line, userKey{u.Name, u.Domain}, u.PublicKey))
	}
	if _, err := list.Token(); err != nil || len(bytes.TrimSpace(text[list.InputOffset():])) > 0 {
		cfg.bad.Add(nextLine(), errNotWaiters)
	}
}
