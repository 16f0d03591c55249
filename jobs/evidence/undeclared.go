package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// An outline has no declaration for a field, an enumerator or a prototype. When
// one changes, its users are sought by the name on the old line.

// maxUndeclared bounds the searches for one edit.
const maxUndeclared = 4

func (s *Source) alteredUndeclared(edit Edit) (subjects []subject) {
	if edit.Function != nil || edit.File.Outline == nil || edit.File.OldOutline == nil || outline.IsTest(edit.Path) {
		return nil
	}
	code, rewritten := edit.code(), map[string]bool{} // as when a line is aligned anew, or gains a comma
	spelling := func(line Line) string {
		return textdiff.SingleSpaced(strings.TrimRight(withoutComment(line.Text), ","))
	}
	for _, line := range code {
		if line.Mark == Added {
			rewritten[spelling(line)] = true
		}
	}
	tries := 4 * maxUndeclared
	for at, line := range code {
		if line.Mark != Removed || rewritten[spelling(line)] || len(subjects) == maxUndeclared || tries == 0 {
			continue
		}
		tries--
		text := line.Text
		if word := outline.LeadingWord(strings.TrimSpace(text)); at > 0 && (word == "get" || word == "set") { // of the property above
			text = code[at-1].Text
		}
		if found, ok := s.undeclaredOn(edit, text, edit.holder(line)); ok {
			subjects = append(subjects, found)
		}
	}
	return subjects
}

func (s *Source) undeclaredOn(edit Edit, line string, holder *outline.Decl) (subject, bool) {
	isC := outline.Family(edit.Path) == "c"
	if head, _, hasParameters := strings.Cut(line, "("); isC && holder == nil && hasParameters && onlyNames(edit.Path, line) {
		_, name := cutLastWord(strings.TrimSpace(head))
		definitions := slices.DeleteFunc(slices.Clone(s.candidates(place{path: edit.Path, outline: edit.File.Outline}, name)), func(ref index.Ref) bool { return !isLinked(ref) })
		// One that changes too is shown with its callers.
		if len(definitions) == 0 || s.touches(definitions[0].Path, definitions[0].Decl) {
			return subject{}, false
		}
		return subject{Ref: definitions[0]}, true
	}
	member := &outline.Decl{Name: edit.memberOn(line), Kind: outline.Var}
	switch first := outline.LeadingWord(strings.TrimSpace(line)); {
	case member.Name == "" || slices.ContainsFunc(edit.File.OldOutline.Decls, func(decl outline.Decl) bool { return decl.Name == member.Name }):
		return subject{}, false
	case isC && first == member.Name && !strings.ContainsAny(line, "(;"):
		member.Kind = outline.Const
	case holder == nil || holder.Kind != outline.Type:
		return subject{}, false
	default:
		member.Owner = holder.Name
	}
	telling := len(outline.Words(member.Name)) > 1 && (member.Kind == outline.Const || len(s.After.Mentioning(member.Name)) <= maxCallerFiles)
	return subject{Ref: edit.File.Ref(member), undeclared: true, telling: telling}, true
}

// namesMember reports whether u, which has a field's or an enumerator's name, means it.
func (s *Source) namesMember(p place, u use, number int, target subject) bool {
	if target.Kind == outline.Const {
		return target.telling || u.qualifier == "" && p.nearness(target.Path) >= imported
	}
	if u.qualifier == "" {
		return p.owner == target.Owner && implicitSelf.isOf(p.path)
	}
	for receiver := range s.receivers(p, u, number) {
		isOwner := slices.ContainsFunc(s.lineage(receiver.of), func(kind index.Ref) bool { return kind.Name == target.Owner })
		if isOwner || outline.Family(p.path) != "c" { // where a typedef may stand for the owner
			return isOwner
		}
	}
	return target.telling
}
