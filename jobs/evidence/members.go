package evidence

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/index"
	"review/textdiff"
)

const maxMemberLines = 24

// membersOf shows a long type by its heading and by the lines that declare or
// first set the members in use, each with the comment above it. What the edit
// shows is not repeated.
func (s *Source) membersOf(ref index.Ref, members map[string]bool, edit Edit) Excerpt {
	lines := s.Lines(s.After, ref.Path)
	functions := functionsByLine(ref.Outline, len(lines))
	comment := func(line int) bool { return isComment(ref.Outline, line, lines[line-1]) }
	indent := memberIndent(ref, lines)
	inUse := func(name string) bool {
		qualified, used := members[name]
		return qualified || used && edit.Function != nil && edit.Function.Owner == ref.Name && slices.Contains(ref.Outline.Fields, ref.Name+"."+name)
	}
	wanted := map[int]bool{ref.Line: true}
	for line := ref.Line + 1; line <= min(ref.End, len(lines)) && len(wanted) < maxMemberLines; line++ {
		target, _, assigns := strings.Cut(lines[line-1], "=")
		in := functions[line]
		declares := in == nil && textdiff.Indent(target) <= indent
		sets := in != nil && constructed(ref.Path, in) == ref.Name && assigns && !strings.Contains(target, "(")
		if !declares && !sets || comment(line) {
			continue
		}
		for u := range usesIn(target) {
			if inUse(u.name) && !edit.shows(ref.Path, line) {
				if wanted[line] = true; comment(line-1) && strings.TrimSpace(lines[line-2]) != "*/" {
					wanted[line-1] = true
				}
			}
		}
	}
	if len(wanted) == 1 {
		return Excerpt{}
	}
	return Excerpt{Path: ref.Path, Symbol: ref.Symbol(), Lines: pick(lines, ref.Line, ref.End, func(line int) bool { return wanted[line] })}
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
