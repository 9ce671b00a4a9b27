package portal

import (
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates/link"
)

// contract is the OpenAPI document as the portal serves it. Its schemas require
// every field and allow no others, so a change on either side alone fails.
type contract struct {
	*site
	doc    *openapi3.T
	router routers.Router
	// held has the paths whose successful answers have been checked.
	held map[string]bool
}

func loadContract(t *testing.T, s *site) contract {
	t.Helper()
	doc := must(openapi3.NewLoader().LoadFromData([]byte(s.page(openAPIPath).body)))
	if err := doc.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return contract{s, doc, must(legacy.NewRouter(doc)), map[string]bool{}}
}

func (c contract) check(address string, status int) {
	c.tb.Helper()
	r := c.get(address).is(status)
	// The validator's router would decode a slash in a name before it splits the path.
	req := must(http.NewRequest(http.MethodGet, strings.ReplaceAll(address, "%2F", "_"), nil))
	route, params, err := c.router.FindRoute(req)
	if err != nil {
		c.tb.Fatalf("%s: %v", address, err)
	}
	err = openapi3filter.ValidateResponse(c.tb.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: req, Route: route, PathParams: params},
		Status:                 r.status, Header: r.header, Body: io.NopCloser(strings.NewReader(r.body)),
	})
	if err != nil {
		c.tb.Errorf("%s: %.600s", address, err)
	}
	c.held[route.Path] = c.held[route.Path] || status == http.StatusOK
}

func TestOpenAPIHoldsForRealResponses(t *testing.T) {
	const matches = 500
	c := loadContract(t, serveDemo(t, storetest.SQLite(t), matches))
	for _, stop := range c.tour() {
		if strings.HasPrefix(stop.address, link.API) {
			c.check(stop.address, http.StatusOK)
		}
	}
	for _, route := range fetch[api.Root](c.site, "").Routes {
		c.check(strings.TrimPrefix(route.Example, c.origin), http.StatusOK)
	}
	for before := matches + 1; before > 1; before -= 100 {
		c.check(link.API+"/matches?limit=100&cursor="+strconv.Itoa(before), http.StatusOK)
	}
	for id := range int64(40) {
		c.check(link.API+link.Match(matches-id), http.StatusOK)
	}
	for _, server := range fetch[api.List[api.ServerRow]](c.site, link.Servers).Items {
		c.check(link.API+link.Server(server.ID), http.StatusOK)
	}
	for _, clan := range fetch[api.List[api.ClanRow]](c.site, link.Clans).Items {
		c.check(link.API+link.Clan(clan.Tag), http.StatusOK)
	}
	for _, path := range []string{link.Player(demo.Newcomer), link.Versus(demo.Newcomer, "a_b"), "/search?q=a_b+vs+A!M", "/search?q=1"} {
		c.check(link.API+path, http.StatusOK)
	}
	c.check(link.API+"/matches/999999", http.StatusNotFound)
	c.check(link.API+"/matches?limit=0", http.StatusBadRequest)
	c.checkEvents()
	for path := range c.doc.Paths.Map() {
		if !c.held[path] {
			t.Errorf("%s was not checked", path)
		}
	}
}

func TestOpenAPIHoldsForANewSite(t *testing.T) {
	c := loadContract(t, serve(t, storetest.SQLite(t)))
	for path := range c.doc.Paths.Map() {
		if !strings.Contains(path, "{") {
			c.check(path, http.StatusOK)
		}
	}
}

func TestOpenAPIListsEveryRouteAndOnlyRealParameters(t *testing.T) {
	s, w := serveWorld(t)
	w.Clan("1", "1") // Every path is asked for with 1 in its blanks.
	c := loadContract(t, s)
	served := []string{link.API}
	for _, route := range fetch[api.Root](c.site, "").Routes {
		served = append(served, route.Path)
	}
	if documented := slices.Sorted(maps.Keys(c.doc.Paths.Map())); !slices.Equal(slices.Sorted(slices.Values(served)), documented) {
		t.Errorf("served %q, documented %q", served, documented)
	}

	for path, item := range c.doc.Paths.Map() {
		path = regexp.MustCompile(`{\w+}`).ReplaceAllString(path, "1")
		for _, ref := range item.Get.Parameters {
			if p := ref.Value; p.In == openapi3.ParameterInQuery {
				c.get(path + "?" + p.Name + "=%00").is(http.StatusBadRequest).reads("parameter " + p.Name)
				for _, value := range p.Schema.Value.Enum {
					c.check(path+"?"+p.Name+"="+value.(string), http.StatusOK)
				}
			}
		}
	}
}
