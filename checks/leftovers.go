package checks

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

var debugLeftover = &Check{
	Rule: criteria.Rule{
		ID: "debug-leftover", Severity: criteria.Consider,
		Summary: "The change adds a debugger stop, a dump or a DEBUG print.",
		Detail: "`debugger`, `breakpoint()`, `dbg!`, `binding.pry`, `var_dump` and `spew.Dump` are seldom meant to be committed. `console.log` is a note. " +
			"Ordinary printing, output behind a debug switch, and `console.log` as a log or as the output of a script are spared.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		for file, mark := range in.newMarks(outline.Debug, outline.Console) {
			finding := report.Finding{File: file.Path, Line: mark.Start, Message: mark.Name + " looks left over from debugging", Fix: "Delete it."}
			if decl := file.Outline.At(mark.Start); decl != nil && decl.Kind != outline.Test && hasWord(decl.Symbol(), " debug debugf dump log logger trace print ") {
				continue
			}
			if strings.Contains(file.New.Line(mark.Start-1), "ob_start(") {
				continue // PHP's way to get a dump as a string
			}
			if mark.Kind == outline.Console {
				if printsForUsers(file) || isProgramOutput(file, mark) || isLogEntry(file, mark) {
					continue
				}
				finding.Severity = criteria.Note
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

func printsForUsers(file *index.File) bool {
	const stray = 3 // more than this many are the file's way of reporting
	return strings.HasPrefix(file.New.Text, "#!") || isSample(file.Path) || hasWord(file.Path, " script scripts bin cli cmd commands tools build ") ||
		strings.Count(file.Old.Text, "console.log(") > 1 || strings.Count(file.New.Text, "console.log(") > stray ||
		strings.Contains(file.New.Text, "process.argv") || strings.Contains(file.New.Text, "process.exit")
}

// isProgramOutput spots a print at the top level of a module that imports, and
// offers nothing: running it is all that it is for.
func isProgramOutput(file *index.File, mark outline.Mark) bool {
	text := file.New.Text
	return strings.HasPrefix(file.New.Line(mark.Start), "console.") && !outline.IsTest(file.Path) &&
		(strings.Contains(text, "import ") || strings.Contains(text, "require(")) && !strings.Contains(text, "export")
}

var (
	fallbackBranch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\belse|\bcatch\b.*|\bdefault:)\s*\{?\s*$`) })
	// A tag in brackets, or a capital and a second word, as in "Socket closed:". A probe's label is the name of a variable.
	wordedEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("console\\.log\\(\\s*['\"`](?:\\[[\\w -]+\\]|[A-Z]\\w*[a-z] [a-z])")
	})
)

// isLogEntry spots a print that a logger is made of, one that is all that a
// fallback does, or a worded one in a file whose log is the console.
func isLogEntry(file *index.File, mark outline.Mark) bool {
	if before, _, _ := strings.Cut(file.New.Line(mark.Start), "console.log"); strings.Contains(before, "=>") && hasWord(before, " log logger info print ") {
		return true
	}
	if fallbackBranch().MatchString(file.New.Line(mark.Start-1)) && isListed(" } break break; ", strings.TrimSpace(file.New.Line(mark.End+1))) {
		return true
	}
	logsToConsole := slices.ContainsFunc([]string{"console.error(", "console.warn(", "console.info("}, func(call string) bool { return strings.Contains(file.New.Text, call) })
	return logsToConsole && wordedEntry().MatchString(file.New.Line(mark.Start))
}

var errorSwallowed = &Check{
	Rule: criteria.Rule{
		ID: "error-swallowed", Severity: criteria.Consider,
		Summary: "An error is caught or assigned, and then dropped without a word.",
		Detail: "After `_ = err`, an empty `catch` or an `except` that only passes, the failure shows up somewhere else with no cause. " +
			"A comment there that gives the reason spares it, as does naming the error `ignored` or `expected`. " +
			"So do exceptions that only steer, such as `ImportError` and `StopIteration`.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		for file := range in.codeFiles() {
			for _, mark := range marksOf(file.Outline, outline.Swallow) {
				if isNewlySwallowed(file, mark, isNew) && !isExplained(file, mark) {
					findings = append(findings, report.Finding{
						File: file.Path, Line: mark.Start, Message: "the error is dropped here, and nothing says why",
						Fix: "Handle it, pass it on, or say in a comment why it does not matter.",
					})
				}
			}
		}
		return findings
	},
}

// isNewlySwallowed counts a handler that the change empties, as well as a new one.
func isNewlySwallowed(file *index.File, mark outline.Mark, isNew func(*index.File, int) bool) bool {
	if file.Adds(mark.Start) {
		return isNew(file, mark.Start)
	}
	return textdiff.Touches(file.Hunks, mark.Start, mark.End) && len(marksOf(file.Outline, outline.Swallow)) > len(marksOf(file.OldOutline, outline.Swallow))
}

func isExplained(file *index.File, mark outline.Mark) bool {
	return slices.ContainsFunc(commentsWithin(file.Outline.Comments, mark.Start-1, mark.End), func(comment outline.Comment) bool {
		// A dismissal is left to take effect, so that it is counted.
		givesReason := !isDirective(comment.Text) || strings.Contains(comment.Text, " - ") || strings.Contains(comment.Text, " // ")
		isAboutIt := !comment.Trailing || comment.End >= mark.Start || strings.Contains(file.New.Line(comment.End), "err")
		return givesReason && isAboutIt
	})
}
