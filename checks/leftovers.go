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
			"Ordinary printing, output behind a debug or development switch, a log's DEBUG level, and tests of types are spared. " +
			"So is `console.log` as a log, as the report of an error or as the output of a script.",
	},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		printing := oncePer(printingOf)
		isSkipped := oncePer(func(decl declIn) bool { return countMarksOver(decl.file.Outline, decl.Decl, outline.Skip) > 0 })
		for file, mark := range in.newMarks(outline.Debug, outline.Console) {
			finding := report.Finding{File: file.Path, Line: mark.Start, Message: mark.Name + " looks left over from debugging", Fix: "Delete it."}
			decl := file.Outline.At(mark.Start)
			if decl != nil && decl.Kind != outline.Test && hasWord(decl.Symbol(), " debug debugf dump log logger trace print ") {
				continue
			}
			if decl != nil && isSkipped(declIn{file, decl}) {
				continue // a test that is run by hand, for what it prints
			}
			if strings.Contains(file.New.Line(mark.Start-1), "ob_start(") {
				continue // PHP's way to get a dump as a string
			}
			if !printing(file).gains[mark.Kind] || testsTypes(file.Path) || mark.Name == "dbg" && isSample(file.Path) || isForDevelopment(file, mark) || labelsNoProbe(file, mark, printing(file)) {
				continue
			}
			if mark.Kind == outline.Console {
				if printing(file).forUsers || isProgramOutput(file, mark, printing(file)) || isLogEntry(file, mark, printing(file)) || reportsError(file, mark) || continuesReport(file, mark) {
					continue
				}
				finding.Severity = criteria.Note
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

// printing is what a whole file shows about its prints.
type printing struct {
	gains                              map[outline.MarkKind]bool
	forUsers, hasLevels, logsToConsole bool
	// onlyRuns says that the module imports, and offers nothing.
	onlyRuns bool
}

func printingOf(file *index.File) printing {
	has := func(text string) bool { return strings.Contains(file.New.Text, text) }
	return printing{
		gains:         map[outline.MarkKind]bool{outline.Debug: gainsMarks(file, outline.Debug), outline.Console: gainsMarks(file, outline.Console)},
		forUsers:      printsForUsers(file),
		hasLevels:     has("[INFO]") || has("[WARN"),
		logsToConsole: has("console.error(") || has("console.warn(") || has("console.info("),
		onlyRuns:      !outline.IsTest(file.Path) && (has("import ") || has("require(")) && !has("export"),
	}
}

// leadUpTo returns the line that opens the block around a mark, by its
// indentation, and then what precedes the mark on its own line.
func leadUpTo(file *index.File, mark outline.Mark) string {
	const reach = 10 // further down, a print is no longer what the block is for
	own := file.New.Line(mark.Start)
	before, _, _ := strings.Cut(own, mark.Name)
	for number := mark.Start - 1; number >= mark.Start-reach; number-- {
		if line := file.New.Line(number); strings.TrimSpace(line) != "" && textdiff.Indent(line) < textdiff.Indent(own) {
			return line + "\n" + before
		}
	}
	return before
}

var (
	developmentSwitch = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bif\b[^!\n]*(?:== *["']development|!==? *["']production|\b(?:__DEV__|DEV|isDev\w*|is_dev\w*)\b)`)
	})
	errorBranch = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bcatch\b|\bif *\((?:err|error)\)|["']error["'],|\bon[eE]rror\b`)
	})
)

func isForDevelopment(file *index.File, mark outline.Mark) bool {
	return developmentSwitch().MatchString(leadUpTo(file, mark))
}

// labelsNoProbe reports whether a print's DEBUG is one of its file's log
// levels, or the name of the setting that it shows.
func labelsNoProbe(file *index.File, mark outline.Mark, prints printing) bool {
	line := file.New.Line(mark.Start)
	if strings.Contains(line, "[DEBUG]") {
		return prints.hasLevels
	}
	return usesIn([]string{line}, nil)["DEBUG"] > 1
}

// reportsError spots a print in an error's handler that shows the error.
func reportsError(file *index.File, mark outline.Mark) bool {
	_, arguments, _ := strings.Cut(file.New.Line(mark.Start), mark.Name)
	return hasWord(arguments, " e err error ") && errorBranch().MatchString(leadUpTo(file, mark))
}

// continuesReport spots a labelled print in a run that opens with a message for users,
// or one whose label opens the file's warnings too.
func continuesReport(file *index.File, mark outline.Mark) bool {
	_, arguments, _ := strings.Cut(file.New.Line(mark.Start), "console.log(")
	if strings.IndexAny(arguments, "\"'`") != 0 {
		return false
	}
	marks := marksOf(file.Outline, outline.Console, outline.Debug)
	for line := mark.Start - 1; strings.HasPrefix(strings.TrimSpace(file.New.Line(line)), "console.log("); line-- {
		if !slices.ContainsFunc(marks, func(other outline.Mark) bool { return other.Start == line }) {
			return true
		}
	}
	label, _, _ := strings.Cut(arguments, " ")
	return strings.Contains(file.New.Text, "console.error("+label+" ") || strings.Contains(file.New.Text, "console.warn("+label+" ")
}

func printsForUsers(file *index.File) bool {
	const stray = 3 // more than this many are the file's way of reporting
	return strings.HasPrefix(file.New.Text, "#!") || isSample(file.Path) || isTooling(file.Path) || hasWord(file.Path, " script scripts bin cli cmd commands tools build ") ||
		strings.Count(file.Old.Text, "console.log(") > 1 || strings.Count(file.New.Text, "console.log(") > stray ||
		textdiff.HoldsAny(file.New.Text, "process.argv", "process.exit", "console.log()", `console.log("")`, "console.log('')", "chalk", "picocolors", "boxen")
}

// isProgramOutput spots a print at the top level of a module that is only there to be run.
func isProgramOutput(file *index.File, mark outline.Mark, prints printing) bool {
	return prints.onlyRuns && strings.HasPrefix(file.New.Line(mark.Start), "console.")
}

var (
	fallbackBranch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\belse|\bcatch\b.*|\bdefault:)\s*\{?\s*$`) })
	// A tag in brackets, or a capital and a second word, as in "Socket closed:". A probe's label is the name of a variable.
	wordedEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("console\\.log\\(\\s*['\"`](?:\\[[\\w -]+\\]|[A-Z]\\w*[a-z] [a-z])")
	})
)

// isLogEntry spots a print with a tick or a cross, one that a logger is made of, one
// that is all that a fallback does, or a worded one in a file whose log is the console.
func isLogEntry(file *index.File, mark outline.Mark, prints printing) bool {
	if strings.ContainsAny(file.New.Line(mark.Start), "✓✔✅✗✘❌⚠") {
		return true
	}
	if before, _, _ := strings.Cut(file.New.Line(mark.Start), "console.log"); strings.Contains(before, "=>") && hasWord(before, " log logger info print ") {
		return true
	}
	if fallbackBranch().MatchString(file.New.Line(mark.Start-1)) && isListed(" } break break; ", strings.TrimSpace(file.New.Line(mark.End+1))) {
		return true
	}
	return prints.logsToConsole && wordedEntry().MatchString(file.New.Line(mark.Start))
}
