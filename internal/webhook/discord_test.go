package webhook

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sauerworld/sauerworld/internal/model"
)

func TestDiscordMessage(t *testing.T) {
	s, r, sender := oneWebhook(t, model.FormatDiscord)
	s.announce("pix wins")
	s.work(sender)
	got := r.got()[0]
	expect(t, "address", got.URL.String(), "/hooks/"+token+"?thread_id=7&wait=true")
	expect(t, "body", string(got.body),
		`{"content":"**pix wins**\n\u003chttps://stats.example.org/events/1\u003e","allowed_mentions":{"parse":[]},"flags":4}`)
}

func TestUsersTextIsShownAsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"@everyone <@&1>":          "\\@\u200beveryone \\<\\@\u200b\\&1\\>",
		"||a|| *b* _c_ ~~d~~ `e`":  "\\|\\|a\\|\\| \\*b\\* \\_c\\_ \\~\\~d\\~\\~ \\`e\\`",
		"[FR](https://a.example)":  `\[FR\]\(https\:\/\/a\.example\)`,
		"a\n# b\r\n> c\u202e\x00é": `a \# b \> cé`,
		`:smile: \`:                `\:smile\: \\`,
	} {
		expect(t, typed, discordContent(model.Notice{Title: "t", Lines: []string{typed}}, ""), "**t**\n"+want)
	}
}

func TestAnyNoticeFitsAndHasNoMarkupButOurs(t *testing.T) {
	const link = "https://stats.example.org/series/1"
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("ab 1\n\\*_`|<>@#[]():.-é😀\u202e")
	text := func() string {
		runes := make([]rune, random.IntN(700))
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return "x" + string(runes)
	}
	escaped, ours := regexp.MustCompile(`\\[[:punct:]]`), regexp.MustCompile(`^\*\*[^[:punct:]\n]+\*\*\n[^[:punct:]]+\n<`+link+`>$`)
	cut := 0
	for range 300 {
		content := discordContent(model.Notice{Title: text(), Lines: []string{text(), text(), text()}}, link)
		if n := len(utf16.Encode([]rune(content))); n > 2000 || !ours.MatchString(escaped.ReplaceAllString(content, "")) {
			t.Fatalf("%d characters: %q", n, content)
		}
		cut += strings.Count(content, "…\n<")
	}
	expect(t, "some were cut", cut > 0, true)
}
