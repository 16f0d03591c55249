package evidence

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// use is a name as some line writes it. Outlines hold no types, so what it
// refers to is judged from its qualifier and from how near a declaration is.
type use struct {
	name string
	// qualifier is the word before the dot, arrow or colons; "()" for any
	// other expression there; empty for a bare name.
	qualifier string
	// called says that arguments follow it, or that new goes with it.
	called bool
	// opensBlock says that a brace follows it.
	opensBlock bool
	// scoped says that two colons come before it, and labels that one follows, as on a key.
	scoped, labels bool
}

// usesIn yields the names on a line, outside its comment and plain strings.
func usesIn(line string) iter.Seq[use] { return usesInText(codeOf(line)) }

// usesIn also knows the calls that the language writes with no parentheses.
func (p place) usesIn(line string) iter.Seq[use] {
	language, blocks := outline.Language(p.path), takesBlocks.isOf(p.path)
	return func(yield func(use) bool) {
		for u := range usesIn(plainly(p.path, line)) {
			u.called = u.called || language == "ruby" && u.qualifier != "" && !unicode.IsUpper(rune(u.name[0])) || blocks && u.opensBlock && unicode.IsLower(rune(u.name[0]))
			if u.opensBlock = false; !yield(u) {
				return
			}
		}
	}
}

func usesInText(code string) iter.Seq[use] {
	return func(yield func(use) bool) {
		previous := ""
		for at := 0; at < len(code); {
			start := strings.IndexFunc(code[at:], outline.IsIdentifierRune)
			if start < 0 {
				return
			}
			between, rest := code[at:at+start], code[at+start:]
			word := outline.LeadingWord(rest)
			after := rest[len(word):]
			u := use{name: word, called: opensArguments(after) || previous == "new" || strings.HasPrefix(after, ".new("), opensBlock: strings.HasPrefix(after, " {")}
			u.scoped, u.labels = between == "::", strings.HasPrefix(after, ": ")
			switch {
			case between == "." || between == "?." || between == "->" || between == "::":
				u.qualifier = cmp.Or(previous, "()")
			case strings.HasSuffix(between, ".") && !strings.HasSuffix(between, ".."):
				u.qualifier = "()"
			}
			if !unicode.IsDigit(rune(word[0])) && !yield(u) {
				return
			}
			previous, at = word, at+start+len(word)
		}
	}
}

// withoutStrings keeps the strings that may interpolate code, or that a template binds.
func withoutStrings(line string) string {
	parts := strings.Split(strings.ReplaceAll(line, `\"`, ""), `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		if !strings.Contains(parts[i], "{") && !strings.Contains(parts[i], "$(") && !strings.Contains(parts[i], `\(`) && !opensBinding(parts[i-1]) {
			parts[i] = ""
		}
	}
	return strings.Join(parts, `"`)
}

// place is where names are used.
type place struct {
	path    string
	outline *outline.Outline
	// owner is the class or receiver of the function there.
	owner string
	// words are all the names that are written around it.
	words map[string]bool
	// typeFiles declare the types of the fields that are used there.
	typeFiles []string
}

// authored returns the files with their outlines, in one read of the cache. It
// leaves out the generated ones, which are source code and yet have no outline.
func (s *Source) authored(files []string) (places []place) {
	for i, o := range s.After.Outlines(files) {
		if o != nil || outline.Language(files[i]) == "" {
			places = append(places, place{path: files[i], outline: o})
		}
	}
	return places
}

// How near a declaration's file is to a use.
const (
	foreign = iota // another language, or a test that this code cannot see
	distant
	sameFolder
	imported
	sameFile
)

func (p place) nearness(file string) int {
	switch {
	case file == p.path:
		return sameFile
	case familyOf(file) != familyOf(p.path) || outline.IsTest(file) && !outline.IsTest(p.path) || outline.IsFixture(file) && !outline.IsFixture(p.path):
		return foreign
	case p.imports(file):
		return imported
	case path.Dir(file) == path.Dir(p.path), outline.Language(file) == "swift": // whose files import no sibling
		return sameFolder
	}
	return distant
}

// familyOf takes a file with no extension for a shell script, which may source another.
func familyOf(file string) string {
	if path.Ext(file) == "" {
		return "shell"
	}
	return outline.Family(file)
}

// moduleOf is the name that importers know a file by.
func moduleOf(file string) string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if outline.Language(file) == "go" || path.Base(file) == "init.lua" || slices.Contains([]string{"index", "__init__", "mod", "lib"}, stem) {
		return path.Base(path.Dir(file))
	}
	return stem
}

func (p place) imports(file string) bool {
	if p.outline == nil {
		return false
	}
	if outline.Language(file) == "go" {
		return slices.ContainsFunc(p.outline.Imports, func(name string) bool { return p.leadsTo(name, file) })
	}
	if outline.Language(file) == "csharp" { // a namespace is named after its folder, and sees those above it
		folder := path.Dir(file)
		return strings.HasPrefix(path.Dir(p.path), folder+"/") || path.Dir(p.path) == folder ||
			slices.ContainsFunc(p.outline.Imports, func(name string) bool {
				return strings.EqualFold(outline.Unqualified(name), outline.Unqualified(path.Base(folder)))
			})
	}
	module := moduleOf(file)
	return slices.ContainsFunc(p.outline.Imports, func(name string) bool {
		if strings.HasPrefix(name, ".") && outline.Family(file) == "javascript" {
			return p.leadsTo(name, file)
		}
		return hasPart(name, module)
	})
}

// importsName reports whether an import names a declaration through its package, and not its file.
func (p place) importsName(name string, ref index.Ref) bool {
	return p.outline != nil && ref.Outline.Package != "" && slices.Contains(p.outline.Imports, ref.Outline.Package+"."+name)
}

// hasPart reports whether an import's path has a name between its separators.
func hasPart(imported, name string) bool {
	return strings.Contains(imported, name) && slices.Contains(strings.FieldsFunc(imported, func(r rune) bool { return r != '-' && !outline.IsIdentifierRune(r) }), name)
}

// likeLocal reports whether u is written as a local variable is. In some languages
// much else is too.
func (p place) likeLocal(u use) bool {
	return u.qualifier == "" && !u.called && unicode.IsLower(rune(u.name[0])) && !bareGlobals.isOf(p.path)
}

// How much a use tells of its declaration: it names the owner, or the owner is
// named near it. Nearness adds to both.
const named, hinted = 20, 10

// likelihood scores how likely it is that u means ref, which has its name. It
// is 0 if it does not. Unique says that nothing else in the tree has the name.
func (p place) likelihood(u use, ref index.Ref, unique bool) int {
	near := p.nearness(ref.Path)
	// A name of one word, such as Close or get, is as often a library's.
	isGo := outline.Language(p.path) == "go"
	telling := unique && (len(outline.Words(u.name)) > 1 || !isGo && p.importsName(u.name, ref))
	switch {
	case near == foreign, !u.called && constructed(ref.Path, ref.Decl) == u.name: // a class, and not its constructor
		return 0
	case p.rulesOut(u, ref):
		return 0
	case near < sameFile && u.qualifier == "" && isLinked(ref) && (u.called || len(outline.Words(u.name)) > 1 && ref.IsFunc()):
		// Includes tell nothing, and each platform's folder may define it.
		if path.Dir(ref.Path) == path.Dir(p.path) {
			return hinted + sameFolder
		}
		return hinted + distant
	case near < imported && (ref.Owner == "" || ref.Owner != p.owner) && p.likeLocal(u):
		return 0
	case ref.Kind == outline.Type && ref.Name == p.owner && near == sameFile && !u.called:
		return named + near
	case ownerOf(ref) == "" && u.qualifier == "":
		inPackage := near == sameFile || near == sameFolder && (isGo || unique || outline.Family(p.path) == "java")
		if inPackage || !isGo && (near == imported || telling) {
			return hinted + near
		}
	case ownerOf(ref) == "" && u.qualifier != ref.Owner:
		if !isGo && strings.EqualFold(u.qualifier, moduleOf(ref.Path)) || isGo && u.qualifier == ref.Outline.Package || p.namesModule(u.qualifier, ref) {
			return named + near
		}
		mayQualify := unique && u.called && u.qualifier != "std" && qualifiesFunctions.isOf(p.path)
		if (telling || mayQualify) && !isLibraryMethod(u.name) && (!isGo || near == imported) {
			return near
		}
	case u.qualifier == "":
		if !isGo && ref.Owner == p.owner {
			return named + near
		}
		if !isGo && telling {
			return near
		}
	case isGo && near == distant && !unique && len(outline.Words(ref.Owner)) == 1: // every package has its Client
	case strings.HasSuffix(strings.ToLower(ref.Owner), strings.ToLower(u.qualifier)) && len(u.qualifier) > 1, ref.Owner == p.owner && isSelf(u.qualifier, p.owner):
		return named + near
	case p.words[ref.Owner] && ref.Owner != p.owner:
		return hinted + near
	case telling || u.called && near >= sameFolder && (unique || len(outline.Words(u.name)) > 1):
		return near
	}
	return 0
}

// rulesOut reports whether the language forbids u to mean ref. A field or a key may have a function's name.
func (p place) rulesOut(u use, ref index.Ref) bool {
	switch {
	case outline.Language(p.path) == "go" && !unicode.IsUpper(rune(ref.Name[0])) && path.Dir(ref.Path) != path.Dir(p.path):
		return true
	case u.called || u.scoped || !ref.IsFunc():
		return false
	default:
		return u.labels && u.qualifier == "" || ref.Kind == outline.Method && callsMethods.isOf(p.path)
	}
}

// isLinked reports whether a declaration is one that any C file may name.
func isLinked(ref index.Ref) bool {
	return outline.Family(ref.Path) == "c" && ref.Owner == "" && ref.Kind != outline.Type && (ref.Exported || strings.HasPrefix(path.Ext(ref.Path), ".h"))
}

// constructed returns the class that a file's declaration is a constructor of, or "".
func constructed(file string, decl *outline.Decl) string {
	class := outline.Unqualified(decl.Owner)
	if decl.IsFunc() && outline.Language(file) != "go" && decl.Name == cmp.Or(habitsOf(file).constructor, class) {
		return class
	}
	return ""
}

var selfNames = []string{"self", "this", "cls", "Self"}

// isSelf also accepts a Go receiver, which abbreviates its type.
func isSelf(qualifier, owner string) bool {
	return slices.Contains(selfNames, qualifier) ||
		len(qualifier) <= 2 && strings.Contains(strings.ToLower(owner), qualifier[:1])
}

// maxDeclaringFiles bounds the outlines that a common name makes us load.
const maxDeclaringFiles = 8

type lookup struct{ from, name string }

// candidates returns the declarations of a name in the files nearest to p.
func (s *Source) candidates(p place, name string) []index.Ref {
	return s.declared.Value(lookup{p.path, name}, func() []index.Ref {
		files := nearest(s.After.Declaring(name), maxDeclaringFiles, p.nearness)
		return s.After.Decls(files, func(decl *outline.Decl) bool { return decl.BareName() == name && decl.Kind != outline.Test })
	})
}

// nearest returns the limit files that score highest, leaving out those at 0.
func nearest(files []string, limit int, score func(file string) int) []string {
	scores := make(map[string]int, len(files))
	for _, file := range files {
		scores[file] = score(file)
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return scores[file] <= 0 })
	slices.SortStableFunc(files, func(a, b string) int { return scores[b] - scores[a] })
	return files[:min(len(files), limit)]
}

// resolve returns the declarations that u most likely means, with their score.
func (s *Source) resolve(p place, u use) ([]index.Ref, int) {
	if u.qualifier == "" {
		if refs := s.aliased(p, u.name); len(refs) == 1 {
			return refs, named + imported
		}
	}
	refs := s.candidates(p, u.name)
	if len(refs) >= maxDeclaringFiles && u.qualifier != "" { // the right one may not be among the nearest
		for _, ref := range s.After.Decls(p.typeFiles, func(decl *outline.Decl) bool { return decl.BareName() == u.name }) {
			if !slices.ContainsFunc(refs, ref.Is) {
				refs = append(slices.Clip(refs), ref)
			}
		}
	}
	return p.likeliest(u, refs, isOneName(refs))
}

// isOneName reports whether there is one declaration, overloads apart.
func isOneName(refs []index.Ref) bool {
	return len(refs) > 0 && !slices.ContainsFunc(refs, func(ref index.Ref) bool { return ref.Path != refs[0].Path || ref.Owner != refs[0].Owner })
}

// implementation returns the one method that most likely runs when u calls an
// interface's, if there is one.
func (s *Source) implementation(p place, u use) []index.Ref {
	bodies := slices.DeleteFunc(slices.Clone(s.candidates(p, u.name)), isAbstract)
	if best, _ := p.likeliest(u, bodies, isOneName(bodies)); isOneName(best) && len(best) <= maxAmbiguous {
		return best
	}
	return nil
}

func isAbstract(ref index.Ref) bool { return ref.IsFunc() && ref.Body == 0 }

func hasBody(ref index.Ref) bool { return !isAbstract(ref) }

func (p place) likeliest(u use, refs []index.Ref, unique bool) (best []index.Ref, score int) {
	for _, ref := range refs {
		switch likelihood := p.likelihood(u, ref, unique); {
		case likelihood > score:
			best, score = []index.Ref{ref}, likelihood
		case likelihood == score && score > 0:
			best = append(best, ref)
		}
	}
	return best, score
}
