package checks

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"review/criteria"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
	"review/textdiff"
)

// A few old files with dead code are lapses. A third of those being worked on are a way of working.
var switchedOffShare = &Threshold{Name: "share", Default: 0.33}

var commentedOutCode = &Check{
	Rule: criteria.Rule{
		ID: "commented-out-code", Severity: criteria.Consider,
		Summary: "Added comment lines are code.",
		Detail: "Nothing compiles or tests it, and git keeps the old version anyway. It takes two lines shaped like statements, or one beyond doubt. " +
			"Examples in doc comments, and code that prose introduces or indents, are spared, as are repositories where it is usual.",
	},
	Thresholds: []*Threshold{switchedOffShare},
	Run: func(in *Input) []report.Finding {
		var findings []report.Finding
		isNew := in.novelty()
		oldComments := oncePer(func(file *index.File) []outline.Comment { return outline.Comments(file.Path, file.Old.Text) })
		editsAComment := oncePerEdit(func(file *index.File, old []int) bool {
			return len(old) > 0 && !slices.ContainsFunc(old, func(number int) bool { return !outline.IsCommentLine(oldComments(file), number) })
		})
		var end declAt // of the last finding's code, which blank lines do not end
		for file, comment := range in.touchedComments() {
			if end == (declAt{file.Path, comment.Start - 2}) && strings.TrimSpace(file.New.Line(comment.Start-1)) == "" {
				end.line = comment.End
			} else if line := firstCodeLine(source{file.Path, file.New.Lines}, comment, file.Adds); line > 0 && isNew(file, line) && !editsAComment(file, line) {
				findings = append(findings, report.Finding{File: file.Path, Line: line, Message: "this comment is code that was switched off", Fix: "Delete it, or bring it back."})
				end = declAt{file.Path, comment.End}
			}
		}
		isCode := func(file source, comment outline.Comment) bool {
			return firstCodeLine(file, comment, func(int) bool { return true }) > 0
		}
		if len(findings) > 0 && isCommentCustom(in, switchedOffShare, isCode) {
			return nil
		}
		return findings
	},
}

// isDocComment tells a doc comment from code that happens to lie above a declaration.
func isDocComment(file source, comment outline.Comment) bool {
	if outline.Language(file.path) == "go" && strings.TrimSpace(textdiff.Line(file.lines, comment.End+1)) == `import "C"` {
		return true
	}
	first, _, _ := strings.Cut(comment.Text, "\n")
	opener := strings.TrimSpace(textdiff.Line(file.lines, comment.Start))
	isMarked := strings.HasPrefix(opener, "///") || strings.HasPrefix(opener, "//!") || strings.ContainsAny(opener[:min(len(opener), 2)], `"'`)
	return comment.Doc && (isMarked || !statementShaped(first))
}

// firstCodeLine returns where the code in a comment starts, of the lines that count, or 0.
func firstCodeLine(file source, comment outline.Comment, counts func(line int) bool) int {
	if comment.Trailing || isDocComment(file, comment) {
		return 0
	}
	var first, statements, prose int
	var certain bool
	// Where statements need punctuation, lines without any are formulas.
	punctuated := !isListed(" c cpp csharp java php rust ", outline.Language(file.path))
	for i, line := range strings.Split(comment.Text, "\n") {
		text := strings.TrimSpace(line)
		switch {
		case text == "" || isDirective(text):
		case !statementShaped(text):
			if statements == 0 && introducesExample(text) {
				return 0
			}
			prose += count(codeShapes().sentence.MatchString(text) && !todoMarker().MatchString(text))
		case prose > 0 && statements == 0 && text != line:
			return 0 // indented under prose
		case counts(comment.Start + i):
			if statements++; first == 0 {
				first = comment.Start + i
			}
			punctuated = punctuated || strings.ContainsAny(text, ";{}#") || strings.HasSuffix(text, ",")
			certain = certain || codeShapes().certain.MatchString(text)
		}
	}
	if punctuated && statements > prose && (statements >= 2 || certain) {
		return first
	}
	return 0
}

func introducesExample(text string) bool {
	if todoMarker().MatchString(text) || strings.Count(text, " ") < 3 && hasWord(text, " old previous previously legacy original ") {
		return false
	}
	return strings.HasSuffix(text, ":") || strings.HasPrefix(text, "```") || strings.HasPrefix(text, ">>>") || strings.Contains(text, "e.g.") ||
		hasWord(text, " example examples usage output equivalent pseudocode ")
}

func statementShaped(text string) bool {
	text = strings.TrimSpace(text)
	return strings.ContainsAny(text, "=;(){}:") && codeShapes().statement.MatchString(text) && !codeShapes().sentence.MatchString(codeShapes().quoted.ReplaceAllString(text, `""`)) && !definesTerm(text) ||
		codeShapes().bare.MatchString(text)
}

// definesTerm spots a line of a legend, such as "L2 = second factor".
func definesTerm(text string) bool {
	const operators = " and as async await else for function if in instanceof is lambda match new not or to try typeof unless until yield "
	isPlain := func(word string) bool {
		return !isListed(operators, word) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	words := strings.Fields(text)
	return len(words) > 3 && words[1] == "=" && isPlain(words[2]) && isPlain(words[3])
}

type codePatterns struct{ statement, certain, bare, sentence, quoted *regexp.Regexp }

var codeShapes = sync.OnceValue(func() codePatterns {
	const (
		name     = `[$@*&]?[A-Za-z_]\w*(?:(?:\.|->|::)\w+|\[[^\]]*\])*`
		call     = `(?:(?:await|defer|go|return|new|throw|raise) )?` + name + `!?\(`
		declared = `(?:(?:export|pub|static) )?(?:let|const|var|val) (?:mut )?[\w{\[].* = `
		opener   = `(?:\} )?(?:if|else|for|while|switch|try|catch|func|function|fn|fun|pub|class|struct|impl|match|type|public|private|static)\b.*\{$`
		suite    = `(?:(?:def|class) \w+(?:\(.*\))?(?: -> .*)?|(?:if|elif|while|with) .*[=(.<>\[].*|for [\w, ]+ in \S+|else|try|except(?: \w+)?(?: as \w+)?):$`
	)
	return codePatterns{
		statement: regexp.MustCompile(`^(?:` + call + `.*[)({,;]$|` + name + `(?:, ` + name + `)* (?::|[-+*|])?= \S.*[^.]$|` + name + ` :?= \w$|` + declared + `|` + opener + `|` + suite +
			`|[})\]]+[;,]?$|.*[\w)\]] = .*;$|(?:return|break|continue|import|use|throw)\b.*;$|` + name + `(?:\+\+|--);$|assert \S+ [=!]= |return .*\)$)`),
		certain: regexp.MustCompile(`^(?:` + call + `.*\);$|` + call + `.*["'].*\)$|(?:await |defer )?\w+(?:\.\w+)+\(.*\)$|` + name + `(?:, ` + name + `)* (?::= \S|= ` + call + `.*\);?$)|` + declared +
			`|.*\w [-+]?= .*;$|return\b.*;$|import .*["';]$|from \S+ import |#include )`),
		bare: regexp.MustCompile(`^(?:return(?: [\w.]+(?:(?:,| [-+*/]) [\w.]+)*)?|def \w+\(.*\)|import [\w.]+|import .*["']|from [\w.]+ import [\w, ]+|#include [<"].*|end|fi|done)$`),
		// Code seldom has four plain words in a row, and never a sum with its answer.
		sentence: regexp.MustCompile(`(?:^|\s)(?:[A-Za-z']+,? ){3}[A-Za-z']+(?:[\s.,]|$)|^[^=]* = [^=;,]*[-+*/][^=;,]* = \S*\d|[→≈×≤≥−]`),
		quoted:   regexp.MustCompile(`"[^"]*"|\B'[^']*'|` + "`[^`]*`" + `|\s(?://|#) .*`),
	}
})
