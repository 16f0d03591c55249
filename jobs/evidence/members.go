package evidence

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

const maxMemberLines = 24

// membersOf shows a long type by its heading and by the lines that declare or
// first set the members in use, each with the opening of its comment. What the edit
// shows is not repeated.
func (s *Source) membersOf(ref index.Ref, members map[string]bool, edit Edit) Excerpt {
	inUse := func(name string) bool {
		qualified, used := members[name]
		return qualified || used && edit.Function != nil && edit.Function.Owner == ref.Name && slices.Contains(ref.Outline.Fields, ref.Name+"."+name)
	}
	lines, wanted := s.Lines(s.After, ref.Path), map[int]bool{ref.Line: true}
	for _, member := range s.memberLines(ref) {
		if line := member.number; len(wanted) < maxMemberLines && slices.ContainsFunc(member.names, inUse) && !edit.shows(ref.Path, line) {
			wanted[line] = true
			if first := commentOpening(ref.Outline, lines, line-1); first > 0 {
				wanted[first] = true
			}
		}
	}
	if len(wanted) == 1 {
		return Excerpt{}
	}
	return Excerpt{Path: ref.Path, Symbol: ref.Symbol(), Lines: pick(lines, ref.Line, ref.End, func(line int) bool { return wanted[line] })}
}

// commentOpening returns the first line with words in the comment that ends on a line, or 0.
func commentOpening(o *outline.Outline, lines []string, last int) int {
	if !isComment(o, last, lines[last-1]) {
		return 0
	}
	for line := outline.CommentsWithin(o.Comments, last, last)[0].Start; line <= last; line++ {
		if strings.ContainsFunc(lines[line-1], unicode.IsLetter) && !isDocMarkup(Line{Text: lines[line-1]}) {
			return line
		}
	}
	return 0
}

type memberLine struct {
	number int
	names  []string
}

// memberLines returns the lines that declare a type's members, or set them in its constructor.
func (s *Source) memberLines(ref index.Ref) []memberLine {
	return s.members.Value(ref, func() (members []memberLine) {
		lines := s.Lines(s.After, ref.Path)
		functions, indent := functionsByLine(ref.Outline, len(lines)), memberIndent(ref, lines)
		for line := ref.Line + 1; line <= min(ref.End, len(lines)); line++ {
			target, assigned, assigns := strings.Cut(lines[line-1], "=")
			assigns = assigns && !strings.HasPrefix(assigned, "=") && !strings.HasPrefix(assigned, ">") && strings.TrimRight(target, "!<>") == target
			in := functions[line]
			declares := in == nil && textdiff.Indent(target) <= indent
			sets := in != nil && constructed(ref.Path, in) == ref.Name && assigns && !strings.Contains(target, "(")
			if (declares || sets) && !isComment(ref.Outline, line, lines[line-1]) {
				members = append(members, memberLine{line, slices.Collect(maps.Keys(wordsIn([]string{target})))})
			}
		}
		return members
	})
}

// memberIndent is the indentation of a type's own members, labels apart.
func memberIndent(ref index.Ref, lines []string) int {
	least := math.MaxInt
	for line := ref.Line + 1; line <= min(ref.End, len(lines)); line++ {
		text := lines[line-1]
		if code := withoutComment(text); code != "" && !isComment(ref.Outline, line, text) && textdiff.Indent(text) > textdiff.Indent(lines[ref.Line-1]) && !strings.HasSuffix(code, ":") {
			least = min(least, textdiff.Indent(text))
		}
	}
	return least
}

// learnFieldTypes notes the types of the fields in use, which tell whose methods
// are called on them.
func (s *Source) learnFieldTypes(p *place, fields Excerpt) {
	for _, line := range fields.Lines {
		for u := range usesIn(line.Text) {
			if p.words[u.name] = true; unicode.IsUpper(rune(u.name[0])) {
				p.typeFiles = append(p.typeFiles, nearest(s.After.Declaring(u.name), maxAmbiguous, p.nearness)...)
			}
		}
	}
}
