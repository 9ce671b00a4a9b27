// Package markdown turns the longer texts that people write for the portal into HTML that can do no harm:
// it has no raw HTML and no images, and its links lead to web addresses only.
package markdown

import (
	"io"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/sauerworld/sauerworld/internal/model"
)

// engine lacks the parsers of HTML, so that a tag is shown as it was typed instead of being dropped.
var engine = goldmark.New(goldmark.WithParser(parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1), util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized(parser.NewListParser(), 3), util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5), util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 7), util.Prioritized(parser.NewBlockquoteParser(), 8),
		util.Prioritized(parser.NewParagraphParser(), 9),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
		util.Prioritized(parser.NewAutoLinkParser(), 3), util.Prioritized(parser.NewEmphasisParser(), 4),
	),
	parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
)))

// IsWebAddress reports whether address is a whole http or https URL, with no user name to disguise its host.
func IsWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(address, ` \`)
}

// Check returns model.Invalid for a text that [Render] would not show whole.
func Check(source string) error {
	_, err := parse([]byte(source))
	return err
}

// Render writes a text as HTML. An image, or a link that leads to no web address, leaves only its words.
func Render(w io.Writer, source string) error {
	document, _ := parse([]byte(source))
	return engine.Renderer().Render(w, []byte(source), document)
}

// parse returns a harmless document, and an error that tells of something that it took out.
func parse(source []byte) (document ast.Node, problem error) {
	document = engine.Parser().Parse(text.NewReader(source))
	var unwanted []ast.Node
	refuse := func(n ast.Node, why string) {
		unwanted, problem = append(unwanted, n), model.Errorf(model.Invalid, "%s", why)
	}
	const webOnly = "each link must begin with https:// or http://"
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns only our own errors.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Heading:
			n.Level = min(n.Level+1, 6) // the page has its own first heading
		case *ast.Image:
			refuse(n, "images cannot be shown: link to them instead")
		case *ast.Link:
			if !IsWebAddress(string(n.Destination)) {
				refuse(n, webOnly)
			}
		case *ast.AutoLink:
			if !IsWebAddress(string(n.URL(source))) {
				refuse(n, webOnly)
			}
		}
		return ast.WalkContinue, nil
	})
	for _, n := range unwanted {
		for n.HasChildren() {
			n.Parent().InsertBefore(n.Parent(), n, n.FirstChild())
		}
		n.Parent().RemoveChild(n.Parent(), n)
	}
	return document, problem
}
