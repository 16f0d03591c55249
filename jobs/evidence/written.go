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

// maxLookBack is how far above its use a variable's declaration is sought, the signature apart.
const maxLookBack = 200

func writesTypeFirst(file string) bool {
	return slices.Contains([]string{"java", "c", "cpp", "php"}, outline.Language(file))
}

// local follows the nearest declaration of a variable in its function.
func (t *tracer) local(at site, name string) (v value, declared bool) {
	first, use := 1, at.number
	if function := at.outline.At(use); function != nil {
		first = function.Line
	}
	for ; at.number >= first && at.number <= len(at.lines); at.number-- {
		if at.number < use-maxLookBack {
			at.number = min(at.number, first+maxStatementLines)
		}
		found, declares := t.declaredAt(at, name, false)
		if declared = declared || declares; found.known() {
			return found, true
		}
	}
	return value{}, declared
}

// field follows a field from where its type declares or sets it.
func (t *tracer) field(kind index.Ref, name string) value {
	at := t.siteOf(kind)
	for ; at.number <= min(kind.End, len(at.lines)) && t.steps < maxSteps; at.number++ {
		if line := at.lines[at.number-1]; strings.Contains(line, name) {
			in := at.outline.At(at.number)
			inMethod := in != nil && in.IsFunc() && (constructed(at.path, in) == "" || outline.Language(at.path) == "python")
			if found, _ := t.declaredAt(at, name, inMethod); found.known() {
				return found
			}
		}
	}
	return value{}
}

// declaredAt follows the type or the value that a line gives to a name, which
// may have to be a member of self.
func (t *tracer) declaredAt(at site, name string, onlySelf bool) (v value, declares bool) {
	if !strings.Contains(at.lines[at.number-1], name) {
		return value{}, false
	}
	for before, after := range around(strings.TrimSuffix(at.code(at.number, at.number), "\n"), name) {
		receiver, qualified := cutAccess(before)
		if _, word := cutLastWord(receiver); qualified && !slices.Contains(selfNames, word) || !qualified && onlySelf {
			continue
		}
		if written := writtenType(at.path, before, after); written != "" {
			if v, declares = t.typeIn(at, written), true; v.known() {
				return v, true
			}
		}
		list, loops := cutLoop(before, after)
		if assigned, assigns := cutAssignment(after); loops || assigns {
			if loops {
				assigned = list
			}
			code := upTo(strings.TrimSpace(assigned+"\n"+at.code(at.number+1, at.number+maxStatementLines)), ";", "\n", " {", ",")
			above := at
			above.number--
			if v, declares = t.valueOf(above, code), true; v.known() {
				return value{v.of, v.many && !loops}, true
			}
		}
	}
	return value{}, declares
}

// writtenType returns the type that stands beside a name, or "".
func writtenType(file, before, after string) string {
	switch {
	case outline.Language(file) == "go":
		after = skipOtherNames(after)
		if written := strings.TrimLeft(after, " \t"); written != after && leadingWord(strings.TrimLeft(written, "*[]")) != "" {
			if strings.HasPrefix(written, "map[") {
				_, written, _ = strings.Cut(written, "]")
			}
			return upTo(written, ",", "=", "`")
		}
	case writesTypeFirst(file):
		written := strings.TrimRight(before, " *&$")
		_, word := cutLastWord(strings.TrimRight(written, ">[]"))
		if rest := strings.TrimSpace(after); word != "" && word != "return" && (rest == "" || strings.IndexByte("=;,):({", rest[0]) >= 0) {
			return lastParameter(written)
		}
	default:
		if written, ok := strings.CutPrefix(strings.TrimLeft(after, "?!"), ": "); ok {
			return upTo(written, ",", "=", ";", "{")
		}
	}
	return ""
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
			return list, strings.HasPrefix(before, "for ")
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
		after = rest[len(leadingWord(rest)):]
	}
}

// declaredBy follows a type, a function's result or a variable.
func (t *tracer) declaredBy(ref index.Ref) value {
	at := t.siteOf(ref)
	switch {
	case ref.Kind == outline.Type:
		return value{of: ref}
	case ref.Line > len(at.lines):
		return value{}
	case !ref.IsFunc():
		v, _ := t.declaredAt(at, ref.Name, false)
		return v
	}
	for before, after := range around(at.code(ref.Line, min(ref.End, ref.Line+maxStatementLines)), ref.Name) {
		if writesTypeFirst(ref.Path) && outline.Language(ref.Path) != "php" {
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
	isGo := outline.Family(p.path) == "go"
	if !isGo && outline.Family(p.path) != "c" && unicode.IsLower(rune(u.name[0])) {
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
		case !isGo && near == distant && len(outline.Words(u.name)) == 1: // Request may be a library's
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
