package checks

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

var newSymbolUnreferenced = &Check{
	Rule: criteria.Rule{
		ID: "new-symbol-unreferenced", Severity: criteria.Consider,
		Summary: "Nothing refers to a new declaration.",
		Detail: "Either the call is missing or the code is dead. Every text file counts, templates too, but comments do not. " +
			"Entry points, tests, overrides, annotated declarations, methods that reflection may call, names that a macro or a string puts together, and a library's public names are spared. " +
			"So are tests of types, and declarations that a linter is told are unused.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		uses := oncePer(func(file *index.File) map[string]int { return usesIn(file.New.Lines, file.Outline.Comments) })
		assembles := oncePer(assembly)
		usesAt := oncePer(func(other string) map[string]int {
			lines := in.After.Lines(other)
			return usesIn(lines, outline.Comments(other, strings.Join(lines, "\n")))
		})
		for file, decl := range in.newDecls() {
			if decl.Implicit || (decl.Exported && decl.Owner != "") || isSample(file.Path) || strings.HasSuffix(file.Path, ".d.ts") || needsNoCallerInTest(file, decl) {
				continue
			}
			name := strings.Trim(decl.Name, "#$?!=")
			own := usesIn([]string{file.New.Line(decl.Line)}, nil)[name]
			if own == 0 || uses(file)[name] > 1 || holdsImplicit(file.Outline, decl) || changesOwner(file, decl) || isKnownUnused(file, decl) {
				continue
			}
			if !isUsedElsewhere(in, file, name, usesAt) && !isPublic(in, file, decl) && !mayBeHook(in, file, decl) && !assembles(file)(name) && !isPasted(in, file, name, uses(file)) {
				findings = append(findings, findingAt(file, decl, "nothing refers to "+decl.Symbol(), "Use it, or delete it."))
			}
		}
		return findings
	},
}

// needsNoCallerInTest reports whether decl is a test, is there only to be
// compiled, or is a member of a specimen, which the code under test inspects.
func needsNoCallerInTest(file *index.File, decl *outline.Decl) bool {
	if !decl.Testing {
		return false
	}
	isSpecimen := decl.Owner != "" && !slices.ContainsFunc(file.Outline.Decls, func(other outline.Decl) bool {
		return other.Owner == decl.Owner && other.Kind == outline.Test
	})
	// A runner in C finds the tests that a file exports by their names.
	isDiscovered := decl.Exported && strings.HasPrefix(decl.Name, "test_")
	return decl.Kind == outline.Test || isDiscovered || !decl.IsFunc() || isSpecimen || testsTypes(file.Path)
}

// changesOwner reports whether the file had the declaration already, in another type or in none.
func changesOwner(file *index.File, decl *outline.Decl) bool {
	return slices.ContainsFunc(file.Removed, func(old *outline.Decl) bool { return old.Name == decl.Name })
}

func isKnownUnused(file *index.File, decl *outline.Decl) bool {
	return slices.ContainsFunc(outline.CommentsWithin(file.Outline.Comments, decl.Start-1, decl.Line), func(comment outline.Comment) bool {
		return (!comment.Trailing || comment.Start >= decl.Start) &&
			slices.ContainsFunc(strings.Split(comment.Text, "\n"), func(line string) bool { return isDirective(line) && hasWord(line, " unused u1000 ") })
	})
}

// mayBeHook reports whether a base class from outside the repository may call
// a method, as a stream calls _write. JavaScript has no mark for an override.
func mayBeHook(in *Input, file *index.File, decl *outline.Decl) bool {
	return outline.Family(file.Path) == "javascript" && strings.HasPrefix(decl.Name, "_") && slices.ContainsFunc(file.Outline.Decls, func(owner outline.Decl) bool {
		if owner.Kind != outline.Type || owner.Name != decl.Owner {
			return false
		}
		_, rest, _ := strings.Cut(file.New.Line(owner.Line), " extends ")
		for base := range outline.Identifiers(rest) {
			return len(in.After.Declaring(base)) == 0
		}
		return false
	})
}

// usesIn counts each word outside comments.
func usesIn(lines []string, comments []outline.Comment) map[string]int {
	uses := map[string]int{}
	for _, line := range lines {
		for word := range outline.Identifiers(line) {
			uses[word]++
		}
	}
	for _, comment := range comments {
		for word := range outline.Identifiers(comment.Text) {
			uses[word]--
		}
	}
	return uses
}

// holdsImplicit reports whether decl is a class of tests, or holds an entry point.
func holdsImplicit(o *outline.Outline, decl *outline.Decl) bool {
	return decl.Kind == outline.Type && slices.ContainsFunc(o.Decls, func(member outline.Decl) bool {
		return member.Owner == decl.Name && (member.Kind == outline.Test || member.Name == "main")
	})
}

var macroArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z][A-Z_\d]+\( *([^ ,()]+) *[,)]`) })

// assembly returns a test of whether the file may put a name together from its parts:
// by a C macro that is given the rest of it, or from a string that it opens with.
func assembly(file *index.File) func(name string) bool {
	isC, given := outline.Family(file.Path) == "c", wordSet{}
	if isC {
		for _, match := range macroArgument().FindAllStringSubmatch(file.New.Text, -1) {
			given[match[1]] = true
		}
	}
	opensString := oncePer(func(start string) bool {
		return regexp.MustCompile("[\"'`]" + regexp.QuoteMeta(start) + `(?:["'] *(?:[+%]|\. *\$)|[$#]?\{|%s)`).MatchString(file.New.Text)
	})
	return func(name string) bool {
		words := outline.Words(name)
		if len(words) < 2 || len(words[0]) >= len(name) {
			return false
		}
		rest := strings.TrimLeft(name[strings.Index(strings.ToLower(name), words[0])+len(words[0]):], "_")
		if isC {
			return given[rest] || given[rest[:max(0, strings.LastIndexByte(rest, '_'))]]
		}
		return opensString(strings.TrimSuffix(name, rest))
	}
}

// isPasted reports whether a C macro, in any file, joins one of this file's
// words to the rest of the name with ##.
func isPasted(in *Input, file *index.File, name string, uses map[string]int) bool {
	if outline.Family(file.Path) != "c" {
		return false
	}
	joins := func(part, format string) bool {
		const most = 20 // a word in more files than this is no fragment
		files := in.After.Mentioning(part)
		return part == "" || len(files) <= most && slices.ContainsFunc(files, func(other string) bool {
			return slices.ContainsFunc(in.After.Lines(other), func(line string) bool {
				return strings.Contains(line, "##") && strings.Contains(unspaced(line), fmt.Sprintf(format, part))
			})
		})
	}
	for start := range len(name) {
		for end := start + 1; end <= len(name) && (start == 0 || name[start-1] == '_'); end++ {
			if word := name[start:end]; (end == len(name) || name[end] == '_') && word != name && uses[word] > 0 && joins(name[:start], "%s##") && joins(name[end:], "##%s") {
				return true
			}
		}
	}
	return false
}

func isUsedElsewhere(in *Input, file *index.File, name string, usesAt func(path string) map[string]int) bool {
	const most = 5 // a name in more files than this is not only in their comments
	others := slices.DeleteFunc(in.After.Mentioning(name), func(other string) bool { return other == file.Path })
	return len(others) > most || slices.ContainsFunc(others, func(other string) bool { return usesAt(other)[name] > 0 })
}

// isPublic reports whether code outside the repository, or a framework, may use decl.
func isPublic(in *Input, file *index.File, decl *outline.Decl) bool {
	if !decl.Exported {
		return false
	}
	module := moduleOf(in, file.Path)
	has := func(name string) bool { return in.New.Has(path.Join(module, name)) }
	manifestHas := func(name string, keys ...string) bool {
		text := strings.Join(in.After.Lines(path.Join(module, name)), "\n")
		return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, key) })
	}
	switch outline.Language(file.Path) {
	case "go":
		return !decl.Testing && file.Outline.Package != "main" && !strings.Contains("/"+file.Path, "/internal/")
	case "rust":
		return has("src/lib.rs") || manifestHas("Cargo.toml", "[lib]")
	case "python":
		// Frameworks find classes and settings by their place.
		return decl.Kind != outline.Func || (!decl.Testing && (has("setup.py") || manifestHas("pyproject.toml", "[build-system]")))
	case "javascript", "typescript", "tsx":
		return manifestHas("package.json", `"exports"`, `"main"`, `"module"`, `"types"`) || hasWord(file.Path, " app pages routes route stories config ") ||
			hasWord(path.Base(file.Path), " plugin ")
	case "c", "cpp":
		return strings.HasPrefix(path.Ext(file.Path), ".h")
	case "ruby", "php":
		return decl.Kind != outline.Func || has("composer.json")
	}
	return true
}
