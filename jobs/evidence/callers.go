package evidence

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
)

const (
	// maxCallerFiles bounds the files that are read for one name.
	maxCallerFiles = 24
	maxCallers     = 16
	// A caller up to this long is shown whole. Of a longer one, what becomes of
	// the result matters more than what leads up to the call.
	wholeCallerLines        = 16
	beforeCall, afterCall   = 3, 9
	maxCallsShownInFunction = 2
)

// Callers returns the code that the change leaves alone and that uses what an
// edit alters or removes. Callers that it does touch are edits of their own.
func (s *Source) Callers(edit Edit) []Excerpt {
	var callers []Excerpt
	for _, decl := range edit.Gone[:min(len(edit.Gone), maxCallers)] {
		callers = append(callers, s.usersOf(index.Ref{Path: edit.File.Old.Path, Outline: edit.File.OldOutline, Decl: decl}, true)...)
	}
	for _, decl := range edit.Altered() {
		if len(callers) < maxCallers {
			callers = append(callers, s.usersOf(edit.File.Ref(decl), false)...)
		}
	}
	return callers
}

// Altered returns the declarations that an edit changes and that existed before.
func (e Edit) Altered() []*outline.Decl {
	decls := []*outline.Decl{e.Function}
	if e.Function == nil {
		decls = nil
		for _, line := range e.Lines {
			// What only gains lines, as a type gains a field, breaks no user.
			if decl := e.File.Outline.At(line.Number); line.Mark == Removed && decl != nil && !decl.IsFunc() {
				decls = append(decls, decl)
			}
		}
	}
	return slices.DeleteFunc(slices.Compact(decls), func(decl *outline.Decl) bool {
		return decl.Kind == outline.Test || slices.Contains(e.File.Declared, decl)
	})
}

// usersOf takes one user from each file before a second from any, other files
// before the target's own, and tests last.
func (s *Source) usersOf(target index.Ref, gone bool) []Excerpt {
	files := nearest(s.After.Mentioning(target.Name), maxCallerFiles, func(file string) int {
		switch {
		case family(file) != family(target.Path) || gitsrc.NotAuthoredByName(file) != "" || outline.IsFixture(file):
			return 0
		case outline.IsTest(file):
			return 1
		case file == target.Path:
			return 2
		case path.Dir(file) == path.Dir(target.Path):
			return 4
		}
		return 3
	})
	var firsts, others, tests []Excerpt
	for i, o := range s.After.Outlines(files) {
		if o == nil && outline.CanParse(files[i]) {
			continue // it is generated
		}
		users := s.usersIn(place{path: files[i], outline: o}, target, gone)
		if outline.IsTest(files[i]) {
			tests = append(tests, users[:min(len(users), 1)]...)
		} else if len(users) > 0 {
			firsts, others = append(firsts, users[0]), append(others, users[1:]...)
		}
	}
	all := slices.Concat(firsts, others, tests[:min(len(tests), 1)])
	return all[:min(len(all), maxCallers)]
}

func (s *Source) usersIn(p place, target index.Ref, gone bool) []Excerpt {
	lines := s.Lines(s.After, p.path)
	functions := functionsByLine(p.outline, len(lines))
	var users []Excerpt
	for number := 1; number <= len(lines) && len(users) < maxCallers; number++ {
		if !strings.Contains(lines[number-1], target.Name) {
			continue
		}
		function, around := functions[number], p.outline.At(number)
		if around != nil && (around.Name == target.Name && around.Line == number || number < around.Start || !gone && s.touches(p.path, around)) {
			continue
		}
		first, last := number, number
		if p.owner = ""; function != nil {
			first, last, p.owner = function.Start, function.End, function.Owner
		} else if !gone && onlyNames(lines[number-1]) {
			continue
		}
		p.words = wordsIn(lines[first-1 : last])
		if s.means(p, lines[number-1], target, gone) {
			users, number = append(users, callSite(p.path, lines, function, number, target.Name)), last
		}
	}
	return users
}

// onlyNames reports whether a line imports, exports or lists names, which shows
// nothing of how they are used.
func onlyNames(line string) bool {
	words := strings.Fields(line)
	switch {
	case len(words) == 0:
		return false
	case slices.Contains([]string{"import", "from", "use", "using"}, words[0]), strings.Contains(line, "require("):
		return true
	}
	return (len(words) == 1 || words[0] == "export") && !strings.ContainsAny(line, "(=")
}

func wordsIn(lines []string) map[string]bool {
	words := map[string]bool{}
	for _, line := range lines {
		for u := range usesIn(line) {
			words[u.name] = true
		}
	}
	return words
}

// means reports whether a line uses the target, and no likelier declaration.
func (s *Source) means(p place, line string, target index.Ref, gone bool) bool {
	for u := range usesIn(line) {
		if u.name != target.Name {
			continue
		}
		namesakes := len(s.candidates(p, u.name))
		unique := namesakes == 0 || namesakes == 1 && !gone
		likelihood := p.likelihood(u, target, unique)
		_, best := s.resolve(p, u)
		// A missed caller costs more than a needless one, so a method that
		// nothing else could be is taken on trust.
		trusted := unique && target.Owner != "" && u.qualifier != "" && u.called && p.nearness(target.Path) != foreign
		if trusted || likelihood > best || likelihood == best && best > 0 && !gone {
			return true
		}
	}
	return false
}

func callSite(file string, lines []string, function *outline.Decl, call int, name string) Excerpt {
	if function == nil {
		return Excerpt{Path: file, Role: "uses " + name, Lines: pick(lines, call-beforeCall, call+afterCall, nil)}
	}
	var calls []int
	for number := call; number <= function.End && len(calls) < maxCallsShownInFunction; number++ {
		if strings.Contains(lines[number-1], name) {
			calls = append(calls, number)
		}
	}
	keep := func(line int) bool {
		return line <= function.Line || function.End-function.Start < wholeCallerLines ||
			slices.ContainsFunc(calls, func(call int) bool { return call-beforeCall <= line && line <= call+afterCall })
	}
	return Excerpt{Path: file, Symbol: function.Symbol(), Role: "uses " + name, Lines: pick(lines, function.Start, function.End, keep)}
}
