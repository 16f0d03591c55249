package evidence

import (
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	maxCallers = 16
	// CallerBytes holds any one caller.
	CallerBytes = 1500
	// A caller up to this long is shown whole. Of a longer one, what becomes of
	// the result matters more than what leads up to the call.
	wholeCallerLines        = 16
	beforeCall, afterCall   = 3, 9
	maxCallsShownInFunction = 2
)

// subject is a declaration whose users are sought.
type subject struct {
	index.Ref

	gone bool
	// built says that it is a class, whose constructor changes.
	built bool
	// members, if set, holds the words of what changes inside a type. Only code
	// that builds the type or names such a member is affected.
	members map[string]bool
	// undeclared says that it is a field or an enumerator, and telling that its name is
	// rare enough to need no sign of its type.
	undeclared, telling bool
}

// isSpeltOn reports whether a line has the subject's name, with the ?, ! or = that ends it in Ruby.
func (t subject) isSpeltOn(line, name string) bool {
	if ending := t.Name[len(t.BareName()):]; ending != "" {
		return strings.Contains(line, name+ending) || ending == "=" && strings.Contains(line, name+" = ")
	}
	return strings.Contains(line, name)
}

// Callers returns the code that the change leaves alone and that uses what an
// edit alters or removes. Callers that it does touch are edits of their own.
func (s *Source) Callers(edit Edit) []Excerpt {
	var callers []Excerpt
	for _, decl := range edit.Gone[:min(len(edit.Gone), maxCallers)] {
		callers = append(callers, s.usersOf(subject{Ref: index.Ref{Path: edit.File.Old.Path, Outline: edit.File.OldOutline, Decl: decl}, gone: true})...)
	}
	for _, member := range s.alteredUndeclared(edit) {
		callers = append(callers, s.usersOf(member)...)
	}
	for _, decl := range edit.altered() {
		if len(callers) < maxCallers {
			callers = append(callers, s.usersOf(s.subjectOf(edit, decl))...)
			for _, standIn := range s.standIns(edit.File.Ref(decl)) {
				callers = append(callers, s.usersOf(subject{Ref: standIn})...)
			}
		}
	}
	return append(withoutRepeats(callers), s.parents(edit)...)
}

// withoutRepeats keeps one of the excerpts that show the same lines for different names.
func withoutRepeats(excerpts []Excerpt) (kept []Excerpt) {
	for _, excerpt := range excerpts {
		if !slices.ContainsFunc(kept, func(other Excerpt) bool {
			return other.Path == excerpt.Path && slices.Equal(other.Lines, excerpt.Lines)
		}) {
			kept = append(kept, excerpt)
		}
	}
	return kept
}

// altered returns the declarations that an edit changes and that existed before.
func (e Edit) altered() []*outline.Decl {
	var decls []*outline.Decl
	if e.Function == nil {
		for _, line := range e.code() {
			if !line.Changed() {
				continue
			}
			// What only gains lines, as a type gains a field, is for Lists.
			if decl := e.holder(line); decl != nil && !decl.IsFunc() && (line.Mark == Removed || e.isWrapped(decl)) {
				decls = append(decls, decl)
			}
		}
	} else if slices.ContainsFunc(e.code(), Line.Changed) {
		decls = append(decls, e.Function)
	}
	return slices.DeleteFunc(slices.Compact(decls), func(decl *outline.Decl) bool {
		return decl.Kind == outline.Test || slices.Contains(e.File.Declared, decl)
	})
}

// isWrapped reports whether a script's constant is a function inside a call such as memo(…).
func (e Edit) isWrapped(decl *outline.Decl) bool {
	opening := e.File.New.Line(decl.Line) + e.File.New.Line(decl.Line+1)
	return decl.Kind != outline.Type && len(decl.Calls) > 0 && outline.Family(e.Path) == "javascript" &&
		(strings.Contains(opening, "=>") || strings.Contains(opening, "(({") || outline.Mentions(opening, "function"))
}

// holder returns the declaration that a removed line was in. An indented one
// belongs with what is above it, even if no line of that follows.
func (e Edit) holder(removed Line) *outline.Decl {
	decl := e.File.Outline.At(removed.Number)
	if (decl == nil || decl.DocStart == removed.Number) && textdiff.Indent(removed.Text) > textdiff.Indent(e.File.New.Line(removed.Number)) {
		return e.File.Outline.At(removed.Number - 1)
	}
	return decl
}

func (s *Source) subjectOf(edit Edit, decl *outline.Decl) subject {
	if class := constructed(edit.Path, decl); class != "" { // callers know it by its class's name
		if classes, _ := s.resolve(place{path: edit.Path, outline: edit.File.Outline, owner: class}, use{name: class}); len(classes) == 1 {
			return subject{Ref: classes[0], built: true, members: map[string]bool{}}
		}
	}
	return subject{Ref: edit.File.Ref(decl), members: edit.alteredMembers(decl)}
}

func (e Edit) alteredMembers(decl *outline.Decl) map[string]bool {
	if decl.Kind != outline.Type {
		return nil
	}
	var removed []string
	for _, line := range e.code() {
		switch {
		case line.Mark != Removed || e.holder(line) != decl:
		case line.Number == decl.Line:
			return nil
		case line.Number > decl.Line:
			removed = append(removed, line.Text)
		}
	}
	return wordsIn(removed)
}

// affects returns the line of a user that shows how it relies on the subject,
// which it names at line number, or 0 if it does not.
func (t subject) affects(name string, lines []string, number, last int) int {
	if t.members == nil {
		return number
	}
	for at := number; at <= last; at++ {
		for u := range usesIn(lines[at-1]) {
			builds := u.name == name && (u.called || strings.Contains(lines[at-1], name+"{") || outline.Family(t.Path) == "c" && buildsInPlace(lines[at-1], name))
			if builds || u.qualifier != "" && t.members[u.name] {
				return at
			}
		}
	}
	return 0
}

// buildsInPlace reports whether a line of C++ has Pool pool(…), Pool pool{…} or make_unique<Pool>(…).
func buildsInPlace(line, class string) bool {
	for _, after := range around(line, class) {
		arguments := strings.TrimLeftFunc(strings.TrimPrefix(after, " "), outline.IsIdentifierRune)
		if strings.HasPrefix(after, ">(") || textdiff.Indent(line) > 0 && strings.IndexAny(arguments, "({") == 0 {
			return true
		}
	}
	return false
}

// callSite shows calls in their function. Long lines narrow it, or it would never be sent.
func callSite(file string, lines []string, function *outline.Decl, calls []int, name, role string) Excerpt {
	site, call := Excerpt{Path: file, Role: role}, calls[0]
	if function == nil {
		site.Lines = pick(lines, call-beforeCall, call+afterCall, nil)
	} else {
		for number := call + 1; number <= function.End && len(calls) < maxCallsShownInFunction; number++ {
			if strings.Contains(lines[number-1], name) {
				calls = append(calls, number)
			}
		}
		site.Symbol, site.Lines = function.Symbol(), pick(lines, function.Start, function.End, func(line int) bool {
			return line <= function.Line || function.End-function.Start < wholeCallerLines ||
				slices.ContainsFunc(calls, func(call int) bool { return call-beforeCall <= line && line <= call+afterCall })
		})
	}
	for after := afterCall; site.Size() > CallerBytes && after >= 0; after-- {
		site.Lines = pick(lines, call-min(beforeCall, after), call+after, func(line int) bool { return function == nil || function.Start <= line && line <= function.End })
	}
	return site
}
