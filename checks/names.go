package checks

import (
	"fmt"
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
		// One whose line is gone may be in any symbol now.
		const anywhere = "\x00"
		hidden := oncePer(func(file *index.File) map[use]bool {
			uses := map[use]bool{}
			for _, old := range marksOf(file.OldOutline, outline.Shadow) {
				uses[use{file.Path, file.OldOutline.SymbolAt(old.Start), old.Name}] = true
				if moved := (use{file.Path, anywhere, old.Name}); !uses[moved] {
					uses[moved] = !strings.Contains(file.New.Text, file.Old.Line(old.Start))
				}
			}
			return uses
		})
		for file, mark := range in.newMarks(outline.Shadow) {
			key := use{file.Path, file.Outline.SymbolAt(mark.Start), mark.Name}
			if !seen[key] && !hidden(file)[key] && !hidden(file)[use{file.Path, anywhere, mark.Name}] {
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
		Detail:  "Readers must expand it, and a search for the whole word misses it. Words that the file already uses, or the repository widely, are spared, as is the extension of a file that it names.",
	},
	Thresholds: []*Threshold{habitFiles},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		type use struct {
			file *index.File
			word string
		}
		isUsual := oncePer(func(u use) bool {
			return slices.Contains(outline.Words(u.file.Old.Text), u.word) || strings.Contains(u.file.New.Text, "."+u.word+`"`) || isHabit(in, u.word)
		})
		for file, decl := range in.newDecls() {
			if decl.Kind == outline.Test || (decl.Implicit && decl.Kind == outline.Method) {
				continue // the name comes from elsewhere
			}
			for _, word := range outline.Words(decl.Name) {
				if whole := spelledOut(word); whole != "" && !isUsual(use{file, word}) {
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
