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
	// maxMentions bounds the lines of one file that are weighed for a name.
	maxMentions = 200
)

// usersOf takes one user from each file before a second from any, other files
// before the target's own, and tests last.
func (s *Source) usersOf(target subject) []Excerpt {
	files := s.mayUse(target.Ref)
	if !target.gone && s.staysPrivate(target.Ref) { // a type may be in parts
		parts := s.After.Declaring(outline.Unqualified(target.Owner))
		files = slices.DeleteFunc(files, func(file string) bool { return file != target.Path && !slices.Contains(parts, file) })
	}
	var ancestors []index.Ref
	if len(files) > maxCallerFiles && target.Owner != "" { // every type has its Close
		files, ancestors = s.knowingOwner(files, target.Ref), s.ancestors(target.Ref)
	}
	files = nearest(files, maxCallerFiles, func(file string) int {
		switch {
		case familyOf(file) != familyOf(target.Path) || gitsrc.NotAuthoredByName(file) != "" || outline.IsFixture(file):
			return 0
		case outline.IsTest(file):
			return 1
		case file == target.Path:
			return 2
		case slices.ContainsFunc(ancestors, func(kind index.Ref) bool { return kind.Path == file }): // it calls what its many heirs only declare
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

func (s *Source) usersIn(p place, target subject) []Excerpt {
	title, alias := target.Name, p.aliasOf(target.Ref)
	name := cmp.Or(alias, target.BareName())
	if isNameless(target.Ref) {
		if title = moduleOf(target.Path); alias == "" {
			return nil
		}
	}
	if alias != "" && alias != title {
		title += " as " + name
	}
	lines := s.Lines(s.After, p.path)
	functions := functionsByLine(p.outline, len(lines))
	var users, imports []Excerpt
	wordsFrom, mentions := 0, 0
	for number := 1; number <= len(lines) && len(users) < maxCallers && mentions < maxMentions; number++ {
		if !outline.Mentions(lines[number-1], name) || isComment(p.outline, number, lines[number-1]) {
			continue
		}
		mentions++
		function, around := functions[number], p.outline.At(number)
		line := lines[number-1]
		if around != nil && around.Name == target.Name && around.Line == number { // a namesake may pass the call on
			_, line, _ = strings.Cut(line, target.Name)
		}
		if !target.isSpeltOn(line, name) || around != nil && (number < around.Start || !target.gone && s.touches(p.path, around)) {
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
		return !strings.Contains(head, "=") && !strings.Contains(line, "{") && len(strings.Fields(head)) > 1 && words[0] != "return"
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
	for u := range p.usesIn(line) {
		if u.name != target.BareName() || p.rulesOut(u, target.Ref) {
			continue
		}
		if target.undeclared {
			if s.namesMember(p, u, number, target) {
				return true
			}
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
		if !target.gone && u.called && target.Owner != "" && s.overrides(target.Ref, meant) {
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
// They do not for an interface's method, if the target's type may implement that.
func (s *Source) callsByType(p place, u use, number int, target subject) (calls, told bool) {
	if target.gone {
		calls = target.Owner != "" && s.callsRemoved(p, u, number, target.Ref)
		return calls, calls
	}
	methods, told := s.typedMethods(p, u, number)
	calls = slices.ContainsFunc(methods, target.Is) || s.overrides(target.Ref, methods)
	return calls, calls || told && (!slices.ContainsFunc(methods, isAbstract) || s.implementsNothing(target.Ref))
}

// implementsNothing reports whether a method's type names no parent, in a language where it would have to.
func (s *Source) implementsNothing(method index.Ref) bool {
	owner := s.ownerType(method)
	return owner.known() && namesParents.isOf(method.Path) &&
		!strings.ContainsFunc(writtenParents(s.siteOf(owner.of), owner.of), outline.IsIdentifierRune)
}

// staysPrivate reports whether a method could not be called from outside its type, and still cannot.
func (s *Source) staysPrivate(method index.Ref) bool {
	file := s.File(method.Path)
	if !method.IsFunc() || file != nil && file.Adds(method.Line) || lendsPrivates.isOf(method.Path) {
		return false
	}
	modifiers, _, _ := strings.Cut(textdiff.Line(s.After.Lines(method.Path), method.Line), method.Name)
	return slices.Contains(strings.Fields(modifiers), "private") && !strings.Contains(modifiers, "protected")
}
