package evidence

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	// maxNewMembers bounds the searches for one edit.
	maxNewMembers = 4
	// maxSiblings is how many old members stand for all.
	maxSiblings = 6
)

// member is a field, a constant or a case that an edit adds to a list of them.
type member struct {
	name string
	// holder is the type that it belongs to, if any.
	holder string
	// siblings are the old members that it is most like, the likest first.
	siblings []string
}

func (e Edit) newMembers() []member {
	if outline.Language(e.Path) == "" || outline.IsTest(e.Path) || e.Function != nil && constructed(e.Path, e.Function) == "" {
		return nil
	}
	code := e.code()
	if !slices.ContainsFunc(code, func(line Line) bool { return line.Mark != Added }) {
		return nil
	}
	names, old := make([]string, len(code)), map[string]bool{}
	for at, line := range code {
		if names[at] = e.memberOn(line.Text); line.Mark != Added {
			old[names[at]] = true
		}
	}
	var members []member
	for at, line := range code {
		if line.Mark != Added || names[at] == "" || old[names[at]] || len(members) == maxNewMembers {
			continue
		}
		if e.Function == nil && !holdsMembers(openingOf(e.File.New.Lines, line.Number)) {
			continue
		}
		m := member{name: names[at], siblings: siblingsOf(code, names, at)}
		if e.Function != nil {
			m.holder = outline.Unqualified(e.Function.Owner)
		} else if around := e.File.Outline.At(line.Number); around != nil && around.Kind == outline.Type {
			m.holder = around.Name
		}
		if len(m.siblings) > 1 {
			members = append(members, m)
		}
	}
	return members
}

var memberPatterns = sync.OnceValue(func() (p struct{ generics, set, goField, declared *regexp.Regexp }) {
	p.generics = regexp.MustCompile(`<[^=(]*>`)
	p.set = regexp.MustCompile(`^(?:self\.|this\.|\$this->|@)(\w+)\s*[:=]`)
	p.goField = regexp.MustCompile(`^(?:const |var )?(\w+)(?:$|\s)`)
	p.declared = regexp.MustCompile(`^#\s*define (\w+)|^(\w+)\s*[({]|^[\w\s*&$|'".?\[\]]*?(\w+)['"?]*\s*(?:$|[=:;,\[])`)
	return p
})

// memberOn returns the name that a line of a type, of a list of constants or of
// a constructor declares, or "".
func (e Edit) memberOn(line string) string {
	patterns := memberPatterns()
	pattern, code := patterns.declared, strings.Replace(withoutComment(line), "pub(crate)", "", 1)
	switch {
	case e.Function != nil:
		pattern = patterns.set
	case outline.Language(e.Path) == "go":
		pattern = patterns.goField
	}
	if match := pattern.FindStringSubmatch(patterns.generics.ReplaceAllString(strings.ReplaceAll(code, "::", "."), "")); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// siblingsOf ranks the old members of a line's block by the words that they share
// with its name, and then by how near they are.
func siblingsOf(code []Line, names []string, at int) []string {
	indent, words := textdiff.Indent(code[at].Text), outline.Words(names[at])
	ranks := map[string]int{}
	for _, step := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(code) && code[i].Mark != Omitted && textdiff.Indent(code[i].Text) >= indent; i += step {
			if code[i].Mark == Added || names[i] == "" || textdiff.Indent(code[i].Text) > indent {
				continue
			}
			if code[i].Mark == Kept || slices.Contains(names[i+1:], names[i]) { // it may only be aligned anew
				shared := slices.DeleteFunc(outline.Words(names[i]), func(word string) bool { return !slices.Contains(words, word) })
				ranks[names[i]] = len(shared)*len(code) - (i-at)*step
			}
		}
	}
	siblings := slices.SortedFunc(maps.Keys(ranks), func(a, b string) int { return cmp.Or(ranks[b]-ranks[a], cmp.Compare(a, b)) })
	return siblings[:min(len(siblings), maxSiblings)]
}

// holdsMembers reports whether the block that a line opens declares names, and
// does not import them, pass them or run statements.
func holdsMembers(opening string) bool {
	switch opening = withoutComment(opening); {
	case isImport(opening), strings.Contains(opening, "=>"), strings.HasSuffix(opening, ") {") && !outline.Mentions(opening, "class"):
		return false
	case strings.HasSuffix(opening, "("):
		return opening == "const (" || opening == "var (" || outline.Mentions(opening, "class")
	}
	return true
}

// openingOf returns the line that opens the block that a line is in, or the line
// itself if it is at the margin.
func openingOf(lines []string, number int) string {
	indent := textdiff.Indent(lines[number-1])
	for at := number - 1; at > 0 && indent > 0; at-- {
		if line := lines[at-1]; textdiff.Indent(line) < indent && withoutComment(line) != "" {
			return line
		}
	}
	return lines[number-1]
}
