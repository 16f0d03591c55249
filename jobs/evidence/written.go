package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// How each language writes the type of a variable, a field and a result.

const (
	// maxLookBack is how far above its use a variable's declaration is sought, the signature apart.
	maxLookBack = 200
	// maxBindings passes over those that tell nothing, such as x = None.
	maxBindings = 4
)

// binding is a place that gives a name a type, a value or both.
type binding struct {
	at                site
	written, assigned string
	// loops says that the name takes each element of what is assigned.
	loops bool
}

// bindings returns those of a name on a line. It may have to be a member of self.
func (at site) bindings(name string, onlySelf bool) (found []binding) {
	if at.number > len(at.lines) || !strings.Contains(at.lines[at.number-1], name) {
		return nil
	}
	for before, after := range around(strings.TrimSuffix(at.code(at.number, at.number), "\n"), name) {
		receiver, qualified := cutAccess(before)
		if _, word := cutLastWord(receiver); qualified && !slices.Contains(selfNames, word) || !qualified && onlySelf {
			continue
		}
		b := binding{at: at, written: writtenType(at.path, before, after)}
		assigned, assigns := cutAssignment(after)
		if list, loops := cutLoop(before, after); loops {
			assigned, assigns, b.loops = list, true, true
		}
		if assigns {
			b.assigned = upTo(strings.TrimSpace(assigned+"\n"+at.code(at.number+1, at.number+maxStatementLines)), ";", "\n", " {", ",")
		}
		if b.written != "" || assigns {
			found = append(found, b)
		}
	}
	return found
}

// bound follows the first of the bindings that leads to a type.
func (t *tracer) bound(bindings []binding) value {
	for _, b := range bindings {
		if v := t.typeIn(b.at, b.written); v.known() {
			return v
		}
		b.at.number-- // in x = x.next, the second x is an earlier one
		if v := t.valueOf(b.at, b.assigned); v.known() {
			return value{of: v.of, many: v.many && !b.loops}
		}
	}
	return value{library: len(bindings) > 0 && t.isLibraryType(bindings[0].at, bindings[0].written)}
}

// isLibraryType reports whether text that leads to none of the project's types surely names another.
func (s *Source) isLibraryType(at site, written string) (sure bool) {
	isPython := outline.Language(at.path) == "python" // where a colon also follows a key or a condition
	if isPython && strings.ContainsAny(strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(written, " | ", ""), ", ", "")), `("' `) {
		return false
	}
	for u := range usesInText(written) {
		_, isAlias := at.alias(u.name)
		switch {
		case outline.Language(at.path) == "go":
			sure = sure || u.qualifier != ""
		case isAlias || mayBeAnyType(u.name) || len(s.candidates(at.place, u.name)) > 0 && unicode.IsUpper(rune(u.name[0])):
			return false
		case outline.Family(at.path) == "c": // whose type parameters have any name
			sure = sure || u.qualifier == "std"
		default:
			sure = sure || u.name == "string" || u.name == "str" || unicode.IsUpper(rune(u.name[0])) && !strings.Contains(written, "@"+u.name)
		}
	}
	return sure
}

// mayBeAnyType knows the types that hold anything, and how type parameters are named.
func mayBeAnyType(name string) bool {
	return slices.Contains([]string{"any", "object", "mixed"}, strings.ToLower(name)) || name == strings.ToUpper(name) || name[0] == 'T' && unicode.IsUpper(rune(name[1]))
}

// locals returns a variable's bindings in its function, the nearest first.
func (at site) locals(name string) (found []binding) {
	first, use := 1, at.number
	if function := at.outline.At(use); function != nil {
		first = function.Line
	}
	for ; at.number >= first && len(found) < maxBindings; at.number-- {
		if at.number < use-maxLookBack {
			at.number = min(at.number, first+maxStatementLines)
		}
		found = append(found, at.bindings(name, false)...)
	}
	return found
}

type memberName struct {
	of   index.Ref
	name string
}

// field returns the first places where a type declares or sets a field.
func (s *Source) field(kind index.Ref, name string) []binding {
	return s.fields.Value(memberName{kind, name}, func() (found []binding) {
		at := s.siteOf(kind)
		functions := functionsByLine(at.outline, len(at.lines))
		for ; at.number <= min(kind.End, len(at.lines)) && len(found) < maxBindings; at.number++ {
			in := functions[at.number]
			// A constructor's parameters may be fields too.
			found = append(found, at.bindings(name, in != nil && (constructed(at.path, in) == "" || outline.Language(at.path) == "python"))...)
		}
		return found
	})
}

// writtenType returns the type that stands beside a name, or "".
func writtenType(file, before, after string) string {
	switch {
	case outline.Language(file) == "go":
		after = skipOtherNames(after)
		if written := strings.TrimLeft(after, " \t"); written != after && outline.LeadingWord(strings.TrimLeft(written, "*[]")) != "" {
			if strings.HasPrefix(written, "map[") {
				_, written, _ = strings.Cut(written, "]")
			}
			return upTo(written, ",", "=", "`")
		}
	case outline.WritesTypeFirst(file):
		written := strings.TrimRight(before, " *&$")
		_, word := cutLastWord(strings.TrimRight(written, ">[]?"))
		isMethod := strings.HasPrefix(after, "(") && outline.Family(file) != "c" // which builds a variable so
		if word != "" && word != "return" && !isMethod && followsDeclaredName(strings.TrimSpace(after)) {
			return lastParameter(written)
		}
	default:
		if written, ok := strings.CutPrefix(strings.TrimLeft(after, "?!"), ": "); ok {
			return upTo(written, ",", "=", ";", "{")
		}
	}
	return ""
}

// followsDeclaredName also admits a loop's in, and a macro such as GUARDED_BY(mutex).
func followsDeclaredName(code string) bool {
	word := outline.LeadingWord(code)
	return code == "" || strings.IndexByte("=;,):({", code[0]) >= 0 || word == "in" || word != "" && word == strings.ToUpper(word)
}

// lastParameter drops what comes before the declaration that the code ends in.
func lastParameter(code string) string {
	head := code
	if open := opening(code); open >= 0 {
		head = code[:open]
	}
	return code[strings.LastIndexAny(head, "(),;={")+1:]
}

// cutLoop returns the expression that a name loops over.
func cutLoop(before, after string) (string, bool) {
	if _, list, ok := strings.Cut(after, ":= range "); ok {
		return list, strings.HasPrefix(after, " :=")
	}
	for _, loops := range [...]string{" in ", " of "} {
		if list, ok := strings.CutPrefix(after, loops); ok {
			return list, strings.HasPrefix(before, "for ") || strings.HasPrefix(before, "foreach ")
		}
	}
	return "", false
}

// cutAssignment returns the expression that a name is set to.
func cutAssignment(after string) (string, bool) {
	return strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(skipOtherNames(after), " "), ":"), "= ")
}

// skipOtherNames passes the rest of a list, as in "a, b T" and "db, err := Open()".
func skipOtherNames(after string) string {
	for {
		rest, listed := strings.CutPrefix(after, ", ")
		if !listed {
			return after
		}
		after = rest[len(outline.LeadingWord(rest)):]
	}
}

// declaredBy follows a type, a function's result or a variable.
func (t *tracer) declaredBy(ref index.Ref) value {
	at := t.siteOf(ref)
	switch {
	case ref.Kind == outline.Type:
		return value{of: ref}
	case !ref.IsFunc():
		return t.bound(at.bindings(ref.Name, false))
	}
	for before, after := range around(at.code(ref.Line, min(ref.End, ref.Line+maxStatementLines)), ref.Name) {
		if outline.WritesTypeFirst(ref.Path) && outline.Language(ref.Path) != "php" {
			return t.typeIn(at, before)
		}
		if _, parameters, ok := strings.Cut(after, "("); ok && !strings.HasPrefix(after, ")") {
			return t.typeIn(at, upTo(strings.TrimPrefix(parameters[len(upTo(parameters)):], ")"), "{", "=", "\n"))
		}
	}
	return value{}
}

// typeIn returns the first of the project's types that the text names.
func (t *tracer) typeIn(at site, written string) value {
	for u := range usesInText(written) {
		if u.name == "Self" || u.name == "this" {
			return t.self(at)
		}
		before, after, _ := strings.Cut(written, u.name)
		if strings.HasSuffix(before, "@") || strings.HasPrefix(after, ".") || strings.HasPrefix(after, "::") {
			continue
		}
		if v := t.typeNamed(at.place, u); v.known() {
			v.many = strings.HasPrefix(after, "[]") || strings.ContainsAny(before, "<[") && slices.ContainsFunc(outline.Words(before), isCollection)
			return v
		}
	}
	return value{}
}

func isCollection(word string) bool {
	return slices.Contains([]string{"list", "array", "set", "map", "dict", "vec", "vector", "queue", "deque", "collection", "sequence"}, word)
}

// typeNamed returns the one type that a name means in a file.
func (s *Source) typeNamed(p place, u use) value {
	isGo, isC := outline.Family(p.path) == "go", outline.Family(p.path) == "c"
	if u.name == "" || !isGo && !isC && unicode.IsLower(rune(u.name[0])) {
		return value{}
	}
	refs := s.aliased(p, u.name)
	if _, isAlias := p.alias(u.name); !isAlias || len(refs) == 0 {
		refs = s.candidates(p, u.name)
	}
	var best []index.Ref
	score := 0
	for _, ref := range refs {
		near := p.nearness(ref.Path)
		switch {
		case ref.Kind != outline.Type || near == foreign:
			continue
		case isGo && u.qualifier == "" && path.Dir(ref.Path) != path.Dir(p.path):
			continue
		case isGo && u.qualifier != "" && !p.namesModule(u.qualifier, ref) && (u.qualifier != ref.Outline.Package || near != imported && !isGoRoot(ref.Path)):
			continue
		case !isGo && (!isC || u.qualifier == "std") && near == distant && len(outline.Words(u.name)) == 1: // Request may be a library's; C reaches it through any header
			continue
		case u.qualifier != "" && u.qualifier == outline.Unqualified(ref.Owner):
			near += named
		}
		if near > score {
			best, score = nil, near
		}
		if near == score {
			best = append(best, ref)
		}
	}
	if len(best) != 1 {
		return value{}
	}
	return value{of: best[0]}
}
