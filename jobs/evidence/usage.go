package evidence

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"review/gitsrc/outline"
	"review/textdiff"
)

// What is used further than this from any change seldom bears on it.
const nearUse = 8

// How much a use bears on an edit, by the lines that have it. One that is on removed
// and added lines alike may only have moved.
const onKept, onRemoved, onBoth, onAdded = 1, 2, 3, 4

// usage is a use with its weight, and the line of the reviewed file that best shows it.
type usage struct {
	use

	weight, line int
}

// usages returns the uses near an edit's changes, and notes all its words in p.
func (e Edit) usages(p place) (usages []usage) {
	code, reach, known := e.code(), e.reach(), map[use]int{}
	locals := e.locals(code)
	maps.DeleteFunc(locals, func(name string, _ bool) bool { // const row = require(…)
		_, isAlias := p.alias(name)
		return isAlias
	})
	opens, gone, isC := openersOfChanges(code), map[string]bool{}, outline.Family(e.Path) == "c"
	for _, decl := range e.Gone {
		gone[decl.Name] = true
	}
	for at, line := range code {
		near := slices.ContainsFunc(code[max(at-reach, 0):min(at+reach+1, len(code))], Line.Changed)
		inBody, namesOnly := e.Function != nil && line.Number > e.Function.Line, e.Symbol == "" && onlyNames(e.Path, line.Text)
		for u := range p.usesIn(line.Text) {
			p.words[u.name] = true
			mayBeType := unicode.IsUpper(rune(u.name[0]))
			u.called = u.called || inBody && mayBeType && isC && buildsInPlace(line.Text, u.name)
			takesChange := opens[at] && (u.called || mayBeType) && (inBody || e.Function == nil)
			isLocal := u.qualifier == "" && (locals[u.name] && !u.called || gone[u.name] && line.Mark == Removed)
			if !near && !takesChange || isLocal || namesOnly {
				continue
			}
			if _, seen := known[u]; !seen {
				known[u], usages = len(usages), append(usages, usage{use: u, weight: onKept})
			}
			usages[known[u]].add(line)
		}
	}
	return usages
}

// openersOfChanges marks the unchanged lines that open a call, a literal or a tag with a change inside.
func openersOfChanges(code []Line) []bool {
	opens, inside := make([]bool, len(code)), 0
	for at, line := range slices.Backward(code) {
		switch indent, text := textdiff.Indent(line.Text), codeOf(line.Text); {
		case line.Changed():
			inside = max(inside, indent)
		case line.Mark == Kept && indent < inside && strings.ContainsFunc(text, outline.IsIdentifierRune):
			_, word := cutLastWord(strings.TrimSuffix(text, "{"))
			isTag := text[0] == '<' && !strings.Contains(text, ">")
			opens[at], inside = strings.Count(text, "(") > strings.Count(text, ")") || isTag || word != "" && strings.HasSuffix(text, "{"), indent
		}
	}
	return opens
}

func (u *usage) add(line Line) {
	if line.Mark == Added && u.weight < onBoth || line.Mark == Kept && u.line == 0 {
		u.line = line.Number
	}
	switch {
	case line.Mark == Added && u.weight == onKept:
		u.weight = onAdded
	case line.Mark == Removed && u.weight == onKept:
		u.weight = onRemoved
	case line.Mark == Added && u.weight == onRemoved, line.Mark == Removed && u.weight == onAdded:
		u.weight = onBoth
	}
}

// locals returns the variables that a function's lines declare, which hide their namesakes.
func (e Edit) locals(code []Line) map[string]bool {
	locals := map[string]bool{}
	if e.Function == nil && outline.Family(e.Path) != "javascript" { // where a function may be wrapped
		return locals
	}
	for _, line := range code {
		words := strings.Fields(line.Text)
		if len(words) > 1 && line.Mark != Removed && textdiff.Indent(line.Text) > 0 && slices.Contains([]string{"const", "let", "var", "val"}, words[0]) {
			locals[strings.TrimRight(words[1], ":;")] = true
		}
	}
	return locals
}

// reach is how many lines from a change a name may be used and bear on it.
func (e Edit) reach() int {
	switch around := e.File.Outline.At(e.Lines[0].Number); {
	case e.Function != nil && e.Function.Kind == outline.Test:
		return len(e.Lines)
	case e.Function == nil && (outline.Family(e.Path) == "c" || around != nil && around.Kind == outline.Type):
		return 0 // a list of declarations
	}
	return nearUse
}
