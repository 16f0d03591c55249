package checks

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// This file tells whether two functions with one body could be one function.

const platforms = " aix android apple bsd darwin dragonfly freebsd illumos ios linux mac macos netbsd openbsd plan9 posix solaris sunos unix wasi wasip1 wasm " +
	"win win32 windows js jvm native amd64 arm arm64 386 x86 loong64 mips mips64 ppc64 ppc64le riscv64 s390x "

func areBuildVariants(a, b index.Ref) bool {
	if a.Path == b.Path {
		return a.Condition != 0 && b.Condition != 0 && a.Condition != b.Condition
	}
	platformsOf := func(file string) []string {
		return slices.DeleteFunc(outline.Words(file[:len(file)-len(path.Ext(file))]), func(word string) bool { return !isListed(platforms, word) })
	}
	first, second := platformsOf(a.Path), platformsOf(b.Path)
	restricted := func(ref index.Ref, platforms []string) bool {
		return ref.Outline.Constraint != "" || ref.Condition != 0 || len(platforms) > 0
	}
	// A platform's folder may also hold its version of a file that the others share.
	standsIn := path.Base(a.Path) == path.Base(b.Path) && a.Symbol() == b.Symbol()
	return (standsIn || restricted(a, first) && restricted(b, second)) &&
		(a.Outline.Constraint != b.Outline.Constraint || !slices.Equal(first, second) || a.Condition != b.Condition)
}

var ownState = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:self|this|super)(?:\.|->|\()|\bSelf\b|@\w+ *[=.\[]`)
})

// canShare reports whether one function could stand for both with no redesign.
func canShare(in *Input, added, twin index.Ref) bool {
	language, apart := importsAs(added.Path), path.Dir(added.Path) != path.Dir(twin.Path)
	switch {
	case language != importsAs(twin.Path) || moduleOf(in, added.Path) != moduleOf(in, twin.Path):
		return false
	case added.Path != twin.Path && standsAlone(in, added, apart) && standsAlone(in, twin, apart):
		return false
	case apart && isPrivate(in, added) && isPrivate(in, twin): // neither can call the other, and sharing would tie two parts together
		return false
	case added.Path == twin.Path && added.Symbol() == twin.Symbol() || added.Head != twin.Head && !isListed(" python ruby javascript php ", language):
		return false // their types differ, so it would take generics
	case meansOtherThings(in, added, twin):
		return false
	case added.Kind != outline.Method && twin.Kind != outline.Method:
		return true
	case added.Owner == twin.Owner && !apart:
		return true
	}
	return language != "go" && !added.Implicit && !ownState().MatchString(sourceOf(in.After.Lines(added.Path), added.Decl))
}

// importsAs names a file's language, taking as one those that import each other freely.
func importsAs(file string) string {
	if language := outline.Language(file); language != "tsx" {
		return language
	}
	return "typescript"
}

// standsAlone reports whether a function is in a program, a migration or a template,
// which another cannot import. A Go program is its whole folder.
func standsAlone(in *Input, ref index.Ref, apart bool) bool {
	return apart && ref.Outline.Package == "main" || isTooling(ref.Path) || hasWord(path.Dir(ref.Path), " migrate migrations templates ") ||
		slices.ContainsFunc(ref.Outline.Decls, func(decl outline.Decl) bool { return decl.Symbol() == "main" }) ||
		slices.ContainsFunc(in.After.Lines(ref.Path), func(line string) bool {
			return strings.HasPrefix(line, "#!/") || strings.HasPrefix(line, "if __name__ ==")
		})
}

// isPrivate reports whether only a function's own file or package can call it.
func isPrivate(in *Input, ref index.Ref) bool {
	lines := in.After.Lines(ref.Path)
	exportList := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "module.exports") || strings.HasPrefix(line, "exports.") || strings.HasPrefix(line, "export {")
	})
	modifiers, _, _ := strings.Cut(lines[ref.Line-1], ref.Name)
	return !ref.Exported && !hasWord(modifiers, " pub internal ") && (exportList < 0 || !outline.Mentions(strings.Join(lines[exportList:], "\n"), ref.Name))
}

// meansOtherThings reports whether a name in the body stands for one thing
// there and for another in the twin: each has a field, a variable, or a
// differing import or declaration by that name.
func meansOtherThings(in *Input, added, twin index.Ref) bool {
	if added.Path == twin.Path && added.Owner == twin.Owner {
		return false
	}
	here, there := namesAround(added), namesAround(twin)
	hereLines, thereLines := in.After.Lines(added.Path), in.After.Lines(twin.Path)
	hereImports, thereImports := importsByName(added), importsByName(twin)
	for name := range outline.Identifiers(sourceOf(hereLines, added.Decl)) {
		a, b := here[name], there[name]
		switch delete(here, name); {
		case hereImports[name] != "" && thereImports[name] != "" && hereImports[name] != thereImports[name]:
			return true
		case a == nil || b == nil || a == b || name == added.Name:
		case a.Kind == outline.Var || a.Body != b.Body:
			return true
		case !a.IsFunc() && !slices.Equal(strings.Fields(sourceOf(hereLines, a)), strings.Fields(sourceOf(thereLines, b))):
			return true
		}
	}
	return false
}

// importsByName maps the last part of each absolute import to the whole.
func importsByName(ref index.Ref) map[string]string {
	imports := map[string]string{}
	for _, whole := range ref.Outline.Imports {
		if !strings.HasPrefix(whole, ".") {
			imports[whole[strings.LastIndexAny(whole, `./:\`)+1:]] = whole
		}
	}
	return imports
}

// namesAround returns what a function's file and type declare. A field counts as a variable.
func namesAround(ref index.Ref) map[string]*outline.Decl {
	names := map[string]*outline.Decl{}
	for i := range ref.Outline.Decls {
		if decl := &ref.Outline.Decls[i]; decl.Owner == "" || decl.Owner == ref.Owner {
			names[decl.Name] = decl
		}
	}
	for _, field := range ref.Outline.Fields {
		if name, ok := strings.CutPrefix(field, ref.Owner+"."); ok {
			names[name] = &outline.Decl{Kind: outline.Var}
		}
	}
	return names
}

var manifests = []string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml", "setup.py", "pom.xml", "build.gradle", "build.gradle.kts", "composer.json"}

// moduleOf returns the nearest folder above file that has a manifest, or ".".
func moduleOf(in *Input, file string) string {
	folder := path.Dir(file)
	for folder != "." && !slices.ContainsFunc(manifests, func(name string) bool { return in.New.Has(path.Join(folder, name)) }) {
		folder = path.Dir(folder)
	}
	return folder
}
