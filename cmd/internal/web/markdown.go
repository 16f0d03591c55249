package web

import (
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// maxNesting is deeper than anyone writes, and shallow enough for any browser.
const maxNesting = 32

// node is an element, or with no tag a piece of text. The page builds its DOM
// from these, so Markdown never passes through a string of HTML.
type node struct {
	Tag      string `json:"tag,omitempty"`
	Text     string `json:"text,omitempty"`
	Href     string `json:"href,omitempty"`
	Start    int    `json:"start,omitempty"`
	Language string `json:"language,omitempty"`
	Children []node `json:"children,omitempty"`
}

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewGFMParser()))
})

// markdown parses text as GitHub does a comment, except that HTML stays text
// and an image becomes a link.
func markdown(text string) []node {
	source := []byte(text)
	return convertChildren(markdownParser().Parse(source), source, 0)
}

func convertChildren(parent ast.Node, source []byte, depth int) []node {
	if depth > maxNesting {
		return []node{{Text: "…"}}
	}
	nodes := []node{}
	if status, isTask := extension.TaskStatusOf(parent); isTask {
		nodes = append(nodes, node{Text: map[bool]string{false: "☐ ", true: "☑ "}[status == extension.TaskStatusCompleted]})
	}
	for child := range parent.Children() {
		converted := convert(child, source)
		if child.HasChildren() {
			converted.Children = convertChildren(child, source, depth+1)
		}
		nodes = append(nodes, converted)
		if text, ok := child.(*ast.Text); ok && (text.SoftLineBreak() || text.HardLineBreak()) {
			nodes = append(nodes, node{Tag: "br"})
		}
	}
	return nodes
}

func convert(n ast.Node, source []byte) node {
	switch n := n.(type) {
	case *ast.Text:
		return node{Text: n.Value.Value(source)}
	case *ast.RawHTML:
		return node{Text: n.Value.Str(source)}
	case *ast.HTMLBlock:
		return node{Tag: "pre", Text: strings.TrimSuffix(n.Value.Str(source), "\n")}
	case *ast.CodeSpan:
		return node{Tag: "code", Text: n.Value.Value(source)}
	case *ast.CodeBlock:
		language, _ := n.Language(source)
		return node{Tag: "pre", Text: strings.TrimSuffix(n.Value.Str(source), "\n"), Language: language}
	case *ast.Link:
		return link(n.Destination.Value(source), "")
	case *ast.Image:
		return link(n.Destination.Value(source), "Image: ")
	case *ast.AutoLink:
		return link(n.Destination.Value(source), n.Label.Value(source))
	case *ast.Heading:
		return node{Tag: "h" + strconv.Itoa(min(n.Level+2, 6))} // below the page's own
	case *ast.List:
		if n.IsOrdered() {
			return node{Tag: "ol", Start: n.Start}
		}
		return node{Tag: "ul"}
	}
	return node{Tag: plainTag(n)}
}

func plainTag(n ast.Node) string {
	switch n.(type) {
	case *ast.Paragraph:
		return "p"
	case *ast.Blockquote:
		return "blockquote"
	case *ast.ListItem:
		return "li"
	case *ast.ThematicBreak:
		return "hr"
	case *ast.Emphasis:
		return "em"
	case *ast.Strong:
		return "strong"
	case *gfm.Strikethrough:
		return "del"
	case *gfm.Table:
		return "table"
	case *gfm.TableBody:
		return "tbody"
	case *gfm.TableHeader, *gfm.TableRow:
		return "tr"
	case *gfm.TableCell:
		return "td"
	}
	return "span"
}

// link keeps only destinations that leave the page and run nothing.
func link(destination, text string) node {
	parsed, err := url.Parse(destination)
	if err == nil && (parsed.Scheme == "mailto" || parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")) {
		return node{Tag: "a", Href: destination, Text: text}
	}
	return node{Tag: "span", Text: text}
}
