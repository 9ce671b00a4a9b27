package e2e

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/testenv"
	"github.com/sauerworld/sauerworld/internal/testenv/browser"
	"github.com/sauerworld/sauerworld/templates/link"
)

// formWalk visits, on a phone, the pages that take a sign-in.
type formWalk struct {
	*browser.Browser
	t    *testing.T
	node *testenv.Node
	// seen holds the routes that have been a page or a form's action, and inspected the pages that have been looked at.
	seen, inspected map[string]bool
}

var (
	guardedPath = regexp.MustCompile(`^/(account|console|report|(clans|servers)/[^/]+/\w)`)
	clanInPath  = regexp.MustCompile(`^/clans/[^/]+`)
	idInPath    = regexp.MustCompile(`^/servers/\d+`)
)

func routeOf(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return idInPath.ReplaceAllString(clanInPath.ReplaceAllString(path, "/clans/:tag"), "/servers/:id")
}

// inspect checks the open page. Axe needs timers, so scripts are on only while it runs.
func (w *formWalk) inspect(page string) {
	w.AllowScripts(true)
	defer w.AllowScripts(false)
	w.Expand()
	for _, scheme := range []string{"dark", "light"} {
		w.Prefer(scheme)
		for _, finding := range w.Audit() {
			w.t.Errorf("%s, %s: %s", page, scheme, finding)
		}
	}
	for _, misfit := range w.Misfits() {
		w.t.Errorf("%s: %s", page, misfit)
	}
	const forms = `[...document.querySelectorAll("form[method=post]")]`
	for _, action := range browser.Eval[[]string](w.Browser, forms+`.map(f => f.getAttribute("action"))`) {
		w.seen[routeOf(action)] = true
	}
}

// slip types nonsense into each text field of the page's first form and sends it. Whatever comes back must be a page.
func (w *formWalk) slip(page string) (refused bool) {
	const fields = `[...document.querySelector("main .form")?.querySelectorAll("input:not([type]), textarea") ?? []]`
	if browser.Eval[int](w.Browser, fields+`.map(field => field.value = "\u0007 ?").length`) == 0 {
		return false
	}
	// The browser would hold the form back for an empty field of another type, such as a date.
	browser.Eval[bool](w.Browser, `document.querySelector("main .form").noValidate = true`)
	status := w.Follow("main .form button")
	if status >= http.StatusInternalServerError || len(w.Texts("h1")) != 1 || status != http.StatusOK && len(w.Texts("[role=alert]")) == 0 {
		w.t.Errorf("%s: after a slip, status %d: %q", page, status, w.Texts("main"))
	}
	return status != http.StatusOK
}

// walk follows every link to a guarded page. Each kind of user looks at the start pages, and at those that nobody has yet.
func (w *formWalk) walk(kind string, starts ...string) {
	queued := map[string]bool{}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		page, route := queue[0], routeOf(queue[0])
		if status := w.Open(w.node.URL(page)); status != http.StatusOK {
			w.t.Errorf("%s is offered to the %s, and has status %d", page, kind, status)
			continue
		}
		if browser.Eval[string](w.Browser, "location.pathname") == link.Unlock && route != link.Unlock {
			if page, route = link.Unlock, link.Unlock; w.inspected[route] {
				continue
			}
		}
		for _, href := range browser.Eval[[]string](w.Browser, `[...document.querySelectorAll("a")].map(a => a.pathname + a.search)`) {
			if next := routeOf(href); guardedPath.MatchString(href) && !queued[next] && !w.inspected[next] {
				queued[next], queue = true, append(queue, href)
			}
		}
		w.seen[route], w.inspected[route] = true, true
		if w.inspect(page); w.slip(page) && !strings.HasPrefix(route, link.Console+"/run/") {
			w.inspect(page + ", refused")
		}
	}
}

// try signs in with one of the demo's buttons.
func (w *formWalk) try(kind string) {
	w.Open(w.node.URL(link.Login))
	if status := w.Follow("[value=" + kind + "] ~ .buttons button"); status != http.StatusOK || len(w.Texts(".visitor")) != 1 {
		w.t.Fatalf("the button for the %s gives status %d", kind, status)
	}
}

func (w *formWalk) asGuest() {
	for _, page := range []string{link.Login, link.Rules, link.Contact, link.Privacy} {
		w.Open(w.node.URL(page))
		w.inspect(page)
	}
	// A demo asks for no code.
	node := testenv.Serve(w.t, testenv.NodeConfig{})
	node.Run("admin", "promote", "boss")
	w.Open(node.URL(link.Login))
	w.slip(link.Login)
	w.inspect(link.Login + ", refused")
	submit(w.t, w.Browser, "code", regexp.MustCompile(`code: (\S+)`).FindStringSubmatch(node.Run("admin", "login", "boss"))[1])
	w.inspect(link.LoginConfirm)
}

func (w *formWalk) asPlayer() {
	w.try("Player")
	w.walk("player", link.Account, link.Report)
	w.Open(w.node.URL(link.FoundClan))
	submit(w.t, w.Browser, "tag", "fresh", "title", "Fresh")
	w.inspect("an account that has asked for a clan")
}

func (w *formWalk) asOwner() {
	const unclaimed, owned = 1, 7
	w.try("Owner")
	w.Follow(`main a[href^="/clans/"][href$="/manage"]`)
	w.Type(`[action$="/invite"] [name=name]`, demo.Newcomer)
	w.Follow(`[action$="/invite"] button`)
	w.walk("owner", link.Account, link.AddKey+"?label=x", link.RemoveKey, link.LeaveClan, link.ManageServer(unclaimed), link.ManageServer(owned))
}

func TestEveryFormWorksOnAPhoneWithoutJavaScript(t *testing.T) {
	t.Parallel()
	w := &formWalk{Browser: browser.Start(t), t: t, seen: map[string]bool{link.OwnData: true}, inspected: map[string]bool{link.OwnData: true}} // a download
	w.node = testenv.Serve(t, testenv.NodeConfig{Demo: true, Args: []string{"--matches", "200"}})
	w.Resize(360, 800)
	w.AllowScripts(false)
	w.asGuest()
	w.asPlayer()
	w.asOwner()
	for _, kind := range []string{"Moderator", "Admin"} {
		w.try(kind)
		w.walk(kind, link.Console)
	}

	rights, err := os.ReadFile("../../portal/testdata/rights/site.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile(`(?m)^route (\S+)|^command (\S+).*console:`).FindAllStringSubmatch(string(rights), -1) {
		route := row[1]
		if route == "" {
			route = link.Console + "/run/" + row[2]
		}
		if !w.seen[route] {
			t.Errorf("the walk did not come to %s", route)
		}
	}
}
