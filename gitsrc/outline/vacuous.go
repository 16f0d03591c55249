package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file judges assertions from their source text, which is the same in
// every language and is all that there is inside a macro.

// maxOperands bounds the text that is read for one call, so that nested calls
// stay linear. Nobody writes a longer value twice by mistake.
const maxOperands = 200

const (
	stringPattern = `"[^"$#{\\]*"|'[^'\\]*'|` + "`[^`$]*`"
	atomPattern   = `(?:-?\d[\w.]*|(?i:true|false|nil|null|none|undefined)|` + stringPattern + `)`
)

type operandPatterns struct{ atom, literal, variable, comparison, subject, deepEqual *regexp.Regexp }

var operands = sync.OnceValue(func() operandPatterns {
	const operand = `((?:[^"'=!<>&|?]|->|` + stringPattern + `)+?)`
	return operandPatterns{
		atom:       regexp.MustCompile(`^` + atomPattern + `$`),
		literal:    regexp.MustCompile(`^` + atomPattern + `(?:\s*[-+*]\s*` + atomPattern + `)*$`),
		variable:   regexp.MustCompile(`^[$@&*]?[\pL_]\w*(?:(?:\.|->|::)\w+|\[(?:\w+|` + stringPattern + `)\])*$`),
		comparison: regexp.MustCompile(`^` + operand + `\s*(===?|!==?|<=|>=| [<>] | is )\s*` + operand + `$`),
		subject:    regexp.MustCompile(`^(?:\w+\.)?(?:[Ee]xpect|assertThat)\((.*)\)(?:\.to(?:\.be|\.deep)?)?$`),
		deepEqual:  regexp.MustCompile(`^!(?:reflect|bytes|slices|maps|cmp)\.(?:Deep)?Equal\((.*)\)$`),
	}
})

func (b *builder) markVacuous(kind MarkKind, at span) {
	if kind != 0 {
		b.mark(kind, at, "")
	}
}

// vacuous returns Tautology or SelfCheck for an assertion that cannot fail, or else 0.
func (c call) vacuous() MarkKind {
	if len(c.receiver) > maxOperands || len(c.arguments) > maxOperands {
		return 0
	}
	var values []string
	name := c.name
	if strings.HasSuffix(c.receiver, ")") || strings.Contains(c.receiver, ").to") {
		if subject := operands().subject.FindStringSubmatch(c.receiver); subject != nil {
			values = splitArguments(subject[1])[:1]
		}
	}
	switch arguments := c.arguments; {
	case values != nil && strings.EqualFold(name, "to"): // expect(a).to eq(b)
		cut := strings.IndexAny(arguments+" ", "( ")
		name = arguments[:cut]
		values = append(values, unbracket(arguments[cut:]))
	case values != nil || (c.asserts(true) && !c.onHandle):
		values = append(values, splitArguments(arguments)...)
	default:
		return 0
	}
	return vacuousVerb(strings.ToLower(strings.ReplaceAll(name, "_", "")), values)
}

func vacuousVerb(verb string, values []string) MarkKind {
	if verb == "expect" || verb == "assertthat" {
		return 0 // they only name the subject
	}
	for _, prefix := range []string{"debug", "test", "assert", "expect", "require", "check", "to", "is"} {
		verb = strings.TrimPrefix(verb, prefix)
	}
	if len(values) == 3 && strings.HasPrefix(values[0], `"`) && values[0] != values[1] {
		return 0 // the string may be a message, which JUnit 4 puts first
	}
	switch verb {
	case "", "true", "betrue", "betruthy", "ok":
		if len(values) == 2 && strings.HasPrefix(values[0], `"`) && values[1] == "true" {
			return Tautology
		}
		return vacuousCondition(values[0])
	case "false", "befalse", "befalsy":
		if strings.EqualFold(values[0], "false") {
			return Tautology
		}
	case "eq", "eql", "equal", "equals", "equalto", "equalvalues", "strictequal", "deepequal", "deepstrictequal", "streq":
		if len(values) > 1 {
			return vacuousEquality(values[0], values[1], false)
		}
	case "be", "same":
		if len(values) > 1 {
			return vacuousEquality(values[0], values[1], true)
		}
	}
	return 0
}

// vacuousCondition judges a condition that a test asserts.
func vacuousCondition(condition string) MarkKind {
	if len(condition) > maxOperands {
		return 0
	}
	condition = unbracket(condition)
	if slices.Contains([]string{"true", "True", "TRUE", "1", "!false", "not False"}, condition) {
		return Tautology
	}
	parts := operands().comparison.FindStringSubmatch(condition)
	if parts == nil {
		return 0
	}
	left, operator, right := parts[1], strings.TrimSpace(parts[2]), parts[3]
	if slices.Contains([]string{"==", "===", "is"}, operator) {
		return vacuousEquality(left, right, operator != "==")
	}
	if left != right && operands().literal.MatchString(left) && operands().literal.MatchString(right) {
		return Tautology
	}
	return 0
}

// vacuousFailure judges the condition under which a Go test fails.
func vacuousFailure(condition string) MarkKind {
	if len(condition) > maxOperands {
		return 0
	}
	if condition == "false" || condition == "!true" {
		return Tautology
	}
	if left, right, ok := strings.Cut(condition, " != "); ok {
		return vacuousEquality(left, right, false)
	}
	if strings.Contains(condition, "Equal(") {
		if call := operands().deepEqual.FindStringSubmatch(condition); call != nil {
			if values := splitArguments(call[1]); len(values) == 2 {
				return vacuousEquality(values[0], values[1], false)
			}
		}
	}
	return 0
}

func vacuousEquality(left, right string, identity bool) MarkKind {
	patterns := operands()
	switch {
	case left != right && !strings.ContainsAny(left+right, "+-*"):
		return 0 // two plain literals that differ are a way to fail on purpose
	case patterns.literal.MatchString(left) && patterns.literal.MatchString(right):
		if left == right || !patterns.atom.MatchString(left) || !patterns.atom.MatchString(right) {
			return Tautology
		}
	case left == right && patterns.variable.MatchString(left):
		// A property or an index can run code, and the identity of its results is how caching is tested.
		if !identity || !strings.ContainsAny(left, ".>[") {
			return SelfCheck
		}
	}
	return 0
}

// splitArguments cuts at the commas that no bracket or quote encloses. It
// returns at least one part.
func splitArguments(text string) []string {
	var parts []string
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'', '`':
			i += quotedLength(text[i:]) - 1
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case ',':
			if depth == 0 {
				parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
			}
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func unbracket(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		return strings.TrimSpace(text[1 : len(text)-1])
	}
	return text
}
