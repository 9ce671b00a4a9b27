package link

import (
	"net/url"
	"strings"
)

// Browsers resolve "." and ".." in a path even when the dots are
// percent-encoded. A name that is one of those, after any number of
// dotGuards, therefore travels with one more in front.
const dotGuard = "~"

func needsGuard(name string) bool {
	rest := strings.TrimLeft(name, dotGuard)
	return rest == "." || rest == ".."
}

// Segment encodes a name as one segment of a path. [Name] reverses it.
func Segment(name string) string {
	if needsGuard(name) {
		return dotGuard + name
	}
	return url.PathEscape(name)
}

// Name decodes one segment of a path, exactly once. It fails on a broken
// percent escape.
func Name(segment string) (string, error) {
	name, err := url.PathUnescape(segment)
	if err != nil {
		return "", err
	}
	if needsGuard(name) {
		return strings.TrimPrefix(name, dotGuard), nil
	}
	return name, nil
}
