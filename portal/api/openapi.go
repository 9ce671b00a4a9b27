package api

import (
	"embed"
	"encoding/json"
	"fmt"
	"sync"
)

//go:embed openapi
var parts embed.FS

// OpenAPI returns the document that describes every route and field, joined from the parts in the
// folder openapi. A test holds it against real responses.
var OpenAPI = sync.OnceValue(func() string {
	whole := map[string]any{}
	files, _ := parts.ReadDir("openapi") // What is embedded cannot fail to be read.
	for _, file := range files {
		text, _ := parts.ReadFile("openapi/" + file.Name())
		var part map[string]any
		if err := json.Unmarshal(text, &part); err != nil {
			panic(fmt.Sprintf("api: %s: %v", file.Name(), err))
		}
		merge(whole, part)
	}
	text, _ := json.Marshal(whole) //nolint:errchkjson // It came from JSON.
	return string(text)
})

// merge adds the members of one JSON object to another, at every depth.
func merge(into, from map[string]any) {
	for name, value := range from {
		held, isHeld := into[name].(map[string]any)
		if object, isObject := value.(map[string]any); isHeld && isObject {
			merge(held, object)
		} else {
			into[name] = value
		}
	}
}
