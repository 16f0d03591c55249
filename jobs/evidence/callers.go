package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

const (
	// maxCallerFiles bounds the files that are read for one name.
	maxCallerFiles = 24
	maxCallers     = 16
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
}

// Callers returns the code that the change leaves alone and that uses what an
// edit alters or removes. Callers that it does touch are edits of their own.
func (s *Source) Callers(edit Edit) []Excerpt {
	var callers []Excerpt
	for _, decl := range edit.Gone[:min(len(edit.Gone), maxCallers)] {
		callers = append(callers, s.usersOf(subject{Ref: index.Ref{Path: edit.File.Old.Path, Outline: edit.File.OldOutline, Decl: decl}, gone: true})...)
	}
	for _, decl := range edit.altered() {
		if len(callers) < maxCallers {
			callers = append(callers, s.usersOf(s.subjectOf(edit, decl))...)
			for _, standIn := range s.standIns(edit.File.Ref(decl)) {
				callers = append(callers, s.usersOf(subject{Ref: standIn})...)
			}
		}
	}
	return append(callers, s.parents(edit)...)
}

// altered returns the declarations that an edit changes and that existed before.
func (e Edit) altered() []*outline.Decl {
	var decls []*outline.Decl
	if e.Function == nil {
		for _, line := range e.Lines {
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
	for _, line := range e.Lines {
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
			builds := u.name == name && (u.called || strings.Contains(lines[at-1], name+"{"))
			if builds || u.qualifier != "" && t.members[u.name] {
				return at
			}
		}
	}
	return 0
}

// usersOf takes one user from each file before a second from any, other files
// before the target's own, and tests last.
func (s *Source) usersOf(target subject) []Excerpt {
	files := s.mayUse(target.Ref)
	var ancestors []string
	if len(files) > maxCallerFiles && target.Owner != "" { // every type has its Close
		files, ancestors = s.knowingOwner(files, target.Ref), s.ancestorFiles(target.Ref)
	}
	files = nearest(files, maxCallerFiles, func(file string) int {
		switch {
		case outline.Family(file) != outline.Family(target.Path) || gitsrc.NotAuthoredByName(file) != "" || outline.IsFixture(file):
			return 0
		case outline.IsTest(file):
			return 1
		case file == target.Path:
			return 2
		case slices.Contains(ancestors, file): // it calls what its many heirs only declare
			return 5
		case path.Dir(file) == path.Dir(target.Path):
			return 4
		}
		return 3
	})
	var firsts, others, tests []Excerpt
	for _, p := range s.authored(files) {
		users := s.usersIn(p, target)
		if outline.IsTest(p.path) {
			tests = append(tests, users[:min(len(users), 1)]...)
		} else if len(users) > 0 {
			firsts, others = append(firsts, users[0]), append(others, users[1:]...)
		}
	}
	all := slices.Concat(firsts, others, tests[:min(len(tests), 1)])
	return all[:min(len(all), maxCallers)]
}

// knowingOwner puts first the files that name a method's type.
func (s *Source) knowingOwner(files []string, method index.Ref) []string {
	mentioning := s.After.Mentioning(outline.Unqualified(method.Owner))
	return nearest(files, len(files), func(file string) int {
		if _, ok := slices.BinarySearch(mentioning, file); ok {
			return 2
		}
		return 1
	})
}

// ancestorFiles returns the files of the types that a method's own extends.
func (s *Source) ancestorFiles(method index.Ref) (files []string) {
	if owner := s.typeNamed(place{path: method.Path, outline: s.After.Outline(method.Path)}, use{name: outline.Unqualified(method.Owner)}); owner.known() {
		for _, ancestor := range s.lineage(owner.of)[1:] {
			files = append(files, ancestor.Path)
		}
	}
	return files
}

func (s *Source) usersIn(p place, target subject) []Excerpt {
	title, alias := target.Name, p.aliasOf(target.Ref)
	name := cmp.Or(alias, target.Name)
	if isNameless(target.Ref) {
		if title = moduleOf(target.Path); alias == "" {
			return nil
		}
	}
	if name != title {
		title += " as " + name
	}
	lines := s.Lines(s.After, p.path)
	functions := functionsByLine(p.outline, len(lines))
	var users, imports []Excerpt
	wordsFrom := 0
	for number := 1; number <= len(lines) && len(users) < maxCallers; number++ {
		if !strings.Contains(lines[number-1], name) || isComment(p.outline, number, lines[number-1]) {
			continue
		}
		function, around := functions[number], p.outline.At(number)
		line := lines[number-1]
		if around != nil && around.Name == target.Name && around.Line == number { // a namesake may pass the call on
			_, line, _ = strings.Cut(line, target.Name)
		}
		if !strings.Contains(line, name) || around != nil && (number < around.Start || !target.gone && s.touches(p.path, around)) {
			continue
		}
		if target.built && around != nil && around.Line == number { // an heir's heading
			if heir, call := s.constructorCall(index.Ref{Path: p.path, Outline: p.outline, Decl: around}, target.Ref); call > 0 && !s.touches(p.path, heir) {
				users = append(users, callSite(p.path, lines, heir, []int{call}, "super", "uses "+title))
			}
		}
		first, last := number, number
		if p.owner = ""; function != nil {
			first, last, p.owner = function.Start, function.End, function.Owner
		}
		found := &users
		if function == nil && onlyNames(p.path, line) {
			if found = &imports; !target.gone || len(imports) > 0 {
				continue
			}
		}
		if first != wordsFrom {
			p.words, wordsFrom = wordsIn(lines[first-1:last]), first
		}
		if alias != "" && !usesBare(line, alias) || alias == "" && !s.means(p, line, number, target) {
			continue
		}
		if at := target.affects(name, lines, number, last); at > 0 {
			*found = append(*found, callSite(p.path, lines, function, slices.Compact([]int{number, at}), name, "uses "+title))
		}
		number = last
	}
	if len(users) == 0 { // to import what is gone is a fault too
		return imports
	}
	return users
}

// onlyNames reports whether a line outside functions imports, exports, lists or
// forward-declares names, which shows nothing of how they are used.
func onlyNames(file, line string) bool {
	words := strings.Fields(withoutComment(line))
	switch {
	case len(words) == 0:
		return false
	case isImport(line):
		return true
	case outline.Family(file) == "c" && strings.ContainsAny(line, "(;") && words[0] != "#define":
		// In a function that the parser lost, a call has no type before it.
		head, _, _ := strings.Cut(line, "(")
		return !strings.ContainsAny(line, "={") && len(strings.Fields(head)) > 1 && words[0] != "return"
	}
	return (len(words) == 1 || words[0] == "export" || len(words) == 3 && words[1] == "as") && !strings.ContainsAny(line, "(=<")
}

func isImport(line string) bool {
	first, rest, _ := strings.Cut(withoutComment(line), " ")
	return slices.Contains([]string{"import", "from", "use", "using"}, first) || strings.Contains(line, "require(") ||
		first == "export" && (strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "type {")) ||
		strings.HasPrefix(first, "pub") && (strings.HasPrefix(rest, "use ") || strings.HasPrefix(rest, "mod "))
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
func (s *Source) means(p place, line string, number int, target subject) bool {
	for u := range usesIn(line) {
		if u.name != target.Name {
			continue
		}
		if calls, told := s.callsByType(p, u, number, target); calls {
			return true
		} else if told {
			continue
		}
		namesakes := s.candidates(p, u.name)
		unique := len(namesakes) == 0 || isOneName(namesakes) && !target.gone
		likelihood := p.likelihood(u, target.Ref, unique)
		meant, best := s.resolve(p, u)
		if !target.gone && u.called && target.Owner != "" && slices.ContainsFunc(meant, func(method index.Ref) bool { return s.overrides(target.Ref, method) }) {
			return true
		}
		// A missed caller costs more than a needless one, so a method that
		// nothing else could be is taken on trust.
		trusted := unique && target.Owner != "" && u.qualifier != "" && u.called && p.nearness(target.Path) != foreign
		if trusted || likelihood > best || likelihood == best && best > 0 && !target.gone {
			return true
		}
	}
	return false
}

// callsByType reports whether u calls the target, and whether the types settle that.
// They do not for an interface's method, which any type may implement.
func (s *Source) callsByType(p place, u use, number int, target subject) (calls, told bool) {
	if target.gone {
		calls = target.Owner != "" && s.callsRemoved(p, u, number, target.Ref)
		return calls, calls
	}
	methods, told := s.typedMethods(p, u, number)
	calls = slices.ContainsFunc(methods, func(method index.Ref) bool { return method.Is(target.Ref) || s.overrides(target.Ref, method) })
	return calls, calls || told && !slices.ContainsFunc(methods, isAbstract)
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
