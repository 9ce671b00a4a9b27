package portal

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/templates/link"
)

func TestAdminsWriteTheSitesOwnPages(t *testing.T) {
	storetest.Each(t, func(t *testing.T, st *store.Store) {
		s := serve(t, st)
		s.page(link.Contact).reads("Sauerworld has no admin yet")
		boss := s.signIn("boss", ops.Admin)
		longest := strings.Repeat("語", 7950)
		boss.follow(boss.post(link.SiteSettings, "name", "<i>League</i>", "contact", "boss on IRC", "chat-link", "https://chat.example.org/x",
			"rules", "# Play fair\r\n\r\n<script>x</script> "+longest, "privacy", "Backups are kept for *a week*.")).reads("Saved.")

		s.page(link.Rules).reads("Rules · <i>League</i>", "Play fair <script>x</script>", longest).lacks("<script>x", "<i>")
		if page := s.page(link.Contact).reads("boss on IRC", "The admins of <i>League</i>: boss"); !slices.Contains(page.attrs("href"), "https://chat.example.org/x") {
			t.Error("the chat has no link")
		}
		s.page(link.Privacy).reads("Your IP address", "Backups are kept for a week")
		s.page(link.API + link.Log).reads("boss edited the site's texts: chat-link, contact, name, privacy, rules.")

		boss.post(link.SiteSettings, "name", "").is(http.StatusSeeOther)
		s.page(link.Contact).reads("· Sauerworld", "boss on IRC")
	})
}

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	s, _ := serveWorld(t)
	boss := s.signIn("boss", ops.Admin)
	for _, c := range [][3]string{
		{"name", strings.Repeat("x", 33), "That is 33 characters: shorten it to 32."},
		{"name", "a\nb", "line break"},
		{"chat-link", "javascript:alert(1)", "begins with https:// or http://"},
		{"contact-link", "example.org", "begins with https:// or http://"},
		{"rules", "[x](ftp://example.org)", "Each link must begin with"},
	} {
		r := boss.post(link.SiteSettings, c[0], c[1], "contact", `"kept"`, "privacy", "</textarea>kept too").is(http.StatusBadRequest)
		r.reads("Nothing was changed.", c[2], "</textarea>kept too")
		if !slices.Contains(r.attrs("value"), `"kept"`) || !slices.Contains(r.attrs("id"), "-console-site-"+c[0]+"-problem") {
			t.Errorf("%s: the values are %q and the ids %q", c[0], r.attrs("value"), r.attrs("id"))
		}
	}
	s.page(link.Contact).lacks("kept")
}
