package evidence

import (
	"iter"
	"math"
	"slices"
	"strings"

	"review/gitsrc/outline"
)

// Expressions are read from their end, as a call's receiver stands before it.
// The text has been through codeOf.

func codeOf(line string) string { return withoutComment(withoutStrings(line)) }

// around yields the text before and after each place where code has a whole name.
func around(code, name string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for at := 0; name != ""; {
			found := strings.Index(code[at:], name)
			if found < 0 {
				return
			}
			before, after := code[:at+found], code[at+found+len(name):]
			if _, joined := cutLastWord(before); joined == "" && outline.LeadingWord(after) == "" && !yield(before, after) {
				return
			}
			at += found + len(name)
		}
	}
}

func cutLastWord(code string) (before, word string) {
	before = strings.TrimRightFunc(code, outline.IsIdentifierRune)
	return before, code[len(before):]
}

// cutAccess returns the receiver of the member whose name would come next.
func cutAccess(code string) (receiver string, ok bool) {
	code = strings.TrimSpace(code)
	for _, access := range [...]string{"->", "::", "."} {
		if receiver, ok := strings.CutSuffix(code, access); ok {
			return receiver, !strings.HasSuffix(receiver, ".")
		}
	}
	return "", false
}

// cutLastLink splits off the name that ends an expression, and drops the
// arguments and subscripts after it.
func cutLastLink(code string) (before string, link use) {
	for {
		code = strings.TrimRight(code, " \n?!&:")
		open := opening(code)
		if open < 0 {
			before, link.name = cutLastWord(code)
			return strings.TrimSuffix(before, "$"), link
		}
		link.called = link.called || code[open] == '(' || code[open] == '{'
		code = code[:open]
	}
}

// opening returns where the bracket that ends the code opens, or -1.
func opening(code string) int {
	const openers, closers = "([{<", ")]}>"
	if code == "" {
		return -1
	}
	kind, depth := strings.IndexByte(closers, code[len(code)-1]), 0
	for at := len(code) - 1; kind >= 0 && at >= 0; at-- {
		switch code[at] {
		case closers[kind]:
			depth++
		case openers[kind]:
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return -1
}

// upTo returns the code before the first of the ends that is outside brackets,
// or before the bracket that closes around it. A line break inside a chain of calls is no end.
func upTo(code string, ends ...string) string {
	for at, depth := 0, 0; at < len(code); at++ {
		rest := code[at:]
		chained := rest[0] == '\n' && (strings.HasSuffix(code[:at], ".") || strings.HasPrefix(rest, "\n."))
		switch {
		case depth == 0 && !chained && slices.ContainsFunc(ends, func(end string) bool { return strings.HasPrefix(rest, end) }):
			return code[:at]
		case strings.IndexByte("([{", rest[0]) >= 0:
			depth++
		case strings.IndexByte(")]}", rest[0]) >= 0:
			if depth--; depth < 0 {
				return code[:at]
			}
		}
	}
	return code
}

// withoutBrackets drops the brackets that end in one of the closers, and what is in them.
func withoutBrackets(code, closers string) string {
	for {
		end := strings.IndexAny(code, closers)
		open := opening(code[:end+1])
		if open < 0 {
			return code
		}
		code = code[:open] + code[end+1:]
	}
}

// countArguments counts what is inside the first parentheses.
func countArguments(code string) (count int) {
	_, list, _ := strings.Cut(code, "(")
	for list = upTo(list); strings.TrimSpace(list) != ""; count++ {
		list = list[min(len(upTo(list, ","))+1, len(list)):]
	}
	return count
}

// arity returns how many arguments the signature after a function's name may take.
func arity(signature string) (fewest, most int) {
	_, parameters, _ := strings.Cut(withoutBrackets(upTo(signature, "{", ";", "=>"), ">"), "(")
	parameters = upTo(parameters)
	if most = countArguments("(" + parameters); extendedType(signature) != "" {
		most--
	}
	fewest = most - strings.Count(parameters, "=")
	if strings.Contains(parameters, "...") || strings.Contains(parameters, "params ") || strings.Contains(parameters, "vararg ") {
		return fewest - 1, math.MaxInt
	}
	return fewest, most
}

// extendedType returns the parameter that a C# extension method is called on, or "".
func extendedType(signature string) string {
	_, parameters, _ := strings.Cut(signature, "(")
	if first, extends := strings.CutPrefix(strings.TrimSpace(parameters), "this "); extends {
		return upTo(first, ",")
	}
	return ""
}

// opensArguments reports whether the code after a name calls it, with or without type arguments.
func opensArguments(after string) bool {
	if generic := strings.TrimPrefix(after, "::"); strings.HasPrefix(generic, "<") {
		return strings.Contains(generic[:min(len(generic), maxTypeArguments)], ">(")
	}
	return strings.HasPrefix(after, "(")
}

const maxTypeArguments = 80
