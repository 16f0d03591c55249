package checks

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

var noStutter = &Check{
	Rule: criteria.Rule{
		ID: "no-stutter", Severity: criteria.Note,
		Summary: "An exported name opens with the name of its package.",
		Detail: "Callers write the package first, so `ico.IcoEntry` says it twice. The rule reads Go, where names are always qualified. " +
			"A name that is the package's own, like `time.Time`, is spared.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for file, decl := range in.newDecls() {
			name := file.Outline.Package
			if outline.Language(file.Path) != "go" || !decl.Exported || decl.Owner != "" || decl.Testing || name == "main" || !strings.HasPrefix(strings.ToLower(decl.Name), name) {
				continue
			}
			words := outline.Words(decl.Name)
			for n := 1; n < len(words); n++ {
				if strings.Join(words[:n], "") == name {
					short := strings.TrimLeft(decl.Name[len(name):], "_")
					findings = append(findings, findingAt(file, decl, fmt.Sprintf("callers will write %s.%s", name, decl.Name), fmt.Sprintf("Name it %s.", short)))
				}
			}
		}
		return findings
	},
}

var noShadow = &Check{
	Rule: criteria.Rule{
		ID: "no-shadow", Severity: criteria.Consider,
		Summary: "A new name hides one that the language provides.",
		Detail: "Code beneath it cannot reach the original, and a reader may take one for the other. The rule knows Go's predeclared names and the " +
			"standard packages that the file imports, JavaScript's globals and Python's builtins. Methods and fields are spared.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		type use struct{ path, symbol, name string }
		seen := map[use]bool{}
		for file, mark := range in.newMarks(outline.Shadow) {
			key := use{file.Path, file.Outline.SymbolAt(mark.Start), mark.Name}
			hidBefore := slices.ContainsFunc(marksOf(file.OldOutline, outline.Shadow), func(old outline.Mark) bool {
				return old.Name == mark.Name && (file.OldOutline.SymbolAt(old.Start) == key.symbol || !strings.Contains(file.New.Text, file.Old.Line(old.Start)))
			})
			if !seen[key] && !hidBefore {
				findings = append(findings, report.Finding{
					File: file.Path, Line: mark.Start, Distinct: mark.Name,
					Message: fmt.Sprintf("this %s hides the standard %[1]s", mark.Name), Fix: "Name it for what it holds.",
				})
			}
			seen[key] = true
		}
		return findings
	},
}

// A word in this many files is part of the project's vocabulary.
var habitFiles = &Threshold{Name: "files", Default: 3}

var abbreviation = &Check{
	Rule: criteria.Rule{
		ID: "abbreviation", Severity: criteria.Note,
		Summary: "A new name holds a clipped word, such as cfg, mgr, hdlr, svc, btn or cnt.",
		Detail:  "Readers must expand it, and a search for the whole word misses it. Words that the repository already uses widely are spared.",
	},
	Thresholds: []*Threshold{habitFiles},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for file, decl := range in.newDecls() {
			if decl.Kind == outline.Test || (decl.Implicit && decl.Kind == outline.Method) {
				continue // the name comes from elsewhere
			}
			for _, word := range outline.Words(decl.Name) {
				if whole := spelledOut(word); whole != "" && !isHabit(in, word) {
					findings = append(findings, findingAt(file, decl, fmt.Sprintf("%s clips %q to %q", decl.Name, whole, word), "Spell the word out."))
					break
				}
			}
		}
		return findings
	},
}

func spelledOut(word string) string {
	switch word {
	case "cfg":
		return "config"
	case "mgr":
		return "manager"
	case "hdlr", "hndlr":
		return "handler"
	case "svc":
		return "service"
	case "btn":
		return "button"
	case "cnt":
		return "count"
	}
	return ""
}

func isHabit(in *Input, word string) bool {
	files := slices.Concat(in.Before.Naming(word), in.Before.Mentioning(word))
	files = slices.DeleteFunc(files, func(file string) bool { return outline.Language(file) == "" })
	slices.Sort(files)
	return float64(len(slices.Compact(files))) >= in.Threshold(habitFiles)
}

var newSymbolUnreferenced = &Check{
	Rule: criteria.Rule{
		ID: "new-symbol-unreferenced", Severity: criteria.Consider,
		Summary: "Nothing refers to a new declaration.",
		Detail: "Either the call is missing or the code is dead. Every text file counts, templates too, but comments do not. " +
			"Entry points, tests, overrides, annotated declarations, methods that reflection may call, names that a macro or a string puts together, and a library's public names are spared.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		uses := map[*index.File]map[string]int{}
		for file, decl := range in.newDecls() {
			// A type or a value in a test may be there only to be compiled.
			if decl.Kind == outline.Test || (decl.Testing && !decl.IsFunc()) || decl.Implicit || (decl.Exported && decl.Owner != "") || isSample(file.Path) {
				continue
			}
			if uses[file] == nil {
				uses[file] = usesIn(file.New.Lines, file.Outline.Comments)
			}
			name := strings.Trim(decl.Name, "#$?!=")
			own := usesIn([]string{file.New.Line(decl.Line)}, nil)[name]
			if own > 0 && uses[file][name] <= 1 && !holdsImplicit(file.Outline, decl) && !isUsedElsewhere(in, file, name) && !isPublic(in, file, decl) && !isAssembled(file, name) {
				findings = append(findings, findingAt(file, decl, "nothing refers to "+decl.Symbol(), "Use it, or delete it."))
			}
		}
		return findings
	},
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

// isAssembled reports whether the file may put a name together from its parts:
// by a C macro that is given the rest of it, or from a string that it opens with.
func isAssembled(file *index.File, name string) bool {
	words := outline.Words(name)
	if len(words) < 2 || len(words[0]) >= len(name) {
		return false
	}
	rest := strings.TrimLeft(name[strings.Index(strings.ToLower(name), words[0])+len(words[0]):], "_")
	pattern := "[\"'`]" + regexp.QuoteMeta(strings.TrimSuffix(name, rest)) + `(?:["'] *(?:[+%]|\. *\$)|[$#]?\{|%s)`
	if family(file.Path) == "c" {
		middle := rest[:max(0, strings.LastIndexByte(rest, '_'))]
		pattern = `\b[A-Z][A-Z_\d]+\( *(?:` + regexp.QuoteMeta(rest) + "|" + regexp.QuoteMeta(cmp.Or(middle, rest)) + `) *[,)]`
	}
	return regexp.MustCompile(pattern).MatchString(file.New.Text)
}

func isUsedElsewhere(in *Input, file *index.File, name string) bool {
	const most = 5 // a name in more files than this is not only in their comments
	others := slices.DeleteFunc(in.After.Mentioning(name), func(other string) bool { return other == file.Path })
	return len(others) > most || slices.ContainsFunc(others, func(other string) bool {
		lines := in.After.Lines(other)
		return usesIn(lines, outline.Comments(other, strings.Join(lines, "\n")))[name] > 0
	})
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
		return manifestHas("package.json", `"exports"`, `"main"`, `"module"`, `"types"`) || hasWord(file.Path, " app pages routes route stories config ")
	case "c", "cpp":
		return strings.HasPrefix(path.Ext(file.Path), ".h")
	case "ruby", "php":
		return decl.Kind != outline.Func || has("composer.json")
	}
	return true
}
