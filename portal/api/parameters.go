package api

import (
	"encoding/json"
	"fmt"
	"path"
	"sync"
)

// Parameter is one that a route takes in its query, as the OpenAPI document describes it.
type Parameter struct {
	Name, Description string
	// Values lists all that it may be, if those are few.
	Values []string
}

// Parameters returns a route's parameters, by its path in the OpenAPI document. The caller must not change them.
func Parameters(route string) []Parameter { return parametersByRoute()[route] }

var parametersByRoute = sync.OnceValue(func() map[string][]Parameter {
	type parameter struct {
		Ref                   string `json:"$ref"`
		Name, In, Description string
		Schema                struct{ Enum []string }
	}
	var doc struct {
		Paths map[string]struct {
			Get struct{ Parameters []parameter }
		}
		Components struct{ Parameters map[string]parameter }
	}
	if err := json.Unmarshal([]byte(OpenAPI()), &doc); err != nil {
		panic(fmt.Sprintf("api: reading the parameters: %v", err))
	}
	byRoute := make(map[string][]Parameter, len(doc.Paths))
	for route, item := range doc.Paths {
		for _, p := range item.Get.Parameters {
			if p.Ref != "" {
				p = doc.Components.Parameters[path.Base(p.Ref)]
			}
			if p.In == "query" {
				byRoute[route] = append(byRoute[route], Parameter{p.Name, p.Description, p.Schema.Enum})
			}
		}
	}
	return byRoute
})
