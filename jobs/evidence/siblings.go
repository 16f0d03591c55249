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
	// nearSibling is how many lines from a new member they are sought.
	nearSibling = 40
)

// member is a field, a constant or a case that an edit adds to a list of them.
type member struct {
	name string
	// holder is the type that it belongs to, if any.
	holder string
	// siblings are the old members that it is most like, the likest first.
	siblings []string
}

func (s *Source) newMembers(e Edit) []member {
	if outline.Language(e.Path) == "" || outline.IsTest(e.Path) || e.File.Created() || e.Function != nil && constructed(e.Path, e.Function) == "" {
		return nil
	}
	code, lines := e.code(), s.side(&e.File.New)
	rewritten := map[string]bool{} // as when a line is aligned anew, or gains a comma
	for _, line := range code {
		if line.Mark == Removed {
			rewritten[e.memberOn(line.Text)] = true
		}
	}
	var members []member
	tries := 4 * maxNewMembers
	for _, line := range code {
		if line.Mark != Added || len(members) == maxNewMembers || tries == 0 {
			continue
		}
		name := e.memberOn(line.Text)
		if name == "" || rewritten[name] {
			continue
		}
		tries--
		opening := openingOf(lines, line.Number)
		if e.Function == nil && !holdsMembers(opening) {
			continue
		}
		if siblings := e.siblingsOf(lines, line.Number, name, rewritten); len(siblings) > 1 {
			members = append(members, member{name, e.holderOf(opening, line), siblings})
		}
	}
	return members
}

// holderOf names the type of a member: the one that its block declares or, for a
// Go constant, the one that the block begins with.
func (e Edit) holderOf(opening string, line Line) string {
	switch around := e.File.Outline.At(line.Number); {
	case around == nil:
	case around.Kind == outline.Type:
		return around.Name
	case around.Owner != "":
		return outline.Unqualified(around.Owner)
	}
	if opening == "const (" {
		at := slices.IndexFunc(e.Lines, func(line Line) bool { return strings.Contains(line.Text, "=") })
		opening = e.Lines[max(at, 0)].Text
	}
	if match := memberPatterns().holder.FindStringSubmatch(opening); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

var memberPatterns = sync.OnceValue(func() (p struct{ generics, set, goField, declared, notMember, holder *regexp.Regexp }) {
	compile := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", `([\pL\d_]+)`))
	}
	p.generics = compile(`<[^=(]*>`)
	p.set = compile(`^(?:self\.|this\.|\$this->|@)NAME\s*[:=]`)
	p.goField = compile(`^(?:const |var )?NAME(?:$|\s)`)
	p.declared = compile(`^#\s*define NAME|^attr_\w+ :NAME|^NAME\s*[({]|^[\pL\w\s*&$|'".?\[\]]*?NAME['"?]*\s*(?:$|[=:;,\[]|\{ get)`)
	p.notMember = compile(`^(?:struct|class) NAME;|^(?:if|elif|elsif|unless) `)
	p.holder = compile(`\b(?:enum class|class|enum|struct|module|record) NAME|^\s*\w+\s+NAME\s+=`)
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
	case isImport(code), patterns.notMember.MatchString(code):
		return ""
	}
	if match := pattern.FindStringSubmatch(patterns.generics.ReplaceAllString(strings.ReplaceAll(code, "::", "."), "")); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// siblingsOf ranks the old members of a line's block by the words that they share
// with its name, and then by how near they are.
func (e Edit) siblingsOf(lines []string, number int, name string, rewritten map[string]bool) []string {
	indent, ranks := textdiff.Indent(lines[number-1]), map[string]int{}
	for _, step := range []int{-1, 1} {
		for at := number + step; at > 0 && at <= len(lines) && distance(at, number) <= nearSibling; at += step {
			line := lines[at-1]
			if code := withoutComment(line); code == "" || strings.HasSuffix(code, ":") && len(strings.Fields(code)) == 1 || isComment(e.File.Outline, at, line) {
				continue
			}
			if textdiff.Indent(line) < indent {
				break
			}
			isNew := e.File.Adds(at)
			if textdiff.Indent(line) > indent || isNew && len(rewritten) == 0 {
				continue
			}
			sibling := e.memberOn(line)
			if sibling == "" || sibling == name || isNew && !rewritten[sibling] {
				continue
			}
			// At the margin no block binds them, but only a word or a paragraph.
			if shared := sharedWords(name, sibling); indent > 0 || shared > 0 || e.shows(e.Path, at) {
				ranks[sibling] = shared*nearSibling - distance(at, number)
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
		if line := lines[at-1]; textdiff.Indent(line) < indent && strings.Trim(withoutComment(line), "{") != "" {
			return line
		}
	}
	return lines[number-1]
}
