package outline

import (
	"slices"
	"strings"
	"sync"
)

// call is a call in any language, as source text.
type call struct {
	at        span
	receiver  string // what stands before the name, without the dot
	name      string
	arguments string // without their brackets, or Go's test handle
	onHandle  bool   // the receiver is Go's test handle
}

// vocabulary holds the calls that mean something, as "name" or "receiver.name".
type vocabulary struct {
	debuggers map[string]map[string]bool // by language
	printers  map[string]bool
	skips     map[string]bool
	failures  map[string]bool // names that fail a test, yet assert nothing
	asserters map[string]bool // receivers all of whose methods assert
	imported  map[string]bool // the assertions that scripts import or destructure by name
}

var known = sync.OnceValue(func() *vocabulary {
	return &vocabulary{
		debuggers: map[string]map[string]bool{
			"go":     set("spew.Dump spew.Printf spew.Println litter.Dump pp.Print pp.Println q.Q runtime.Breakpoint"),
			"python": set("breakpoint pdb.set_trace ipdb.set_trace pudb.set_trace IPython.embed"),
			"rust":   set("dbg std.dbg"),
			"ruby":   set("binding.pry binding.irb binding.break byebug debugger"),
			"php":    set("var_dump dd xdebug_break"),
			"java":   set("Thread.dumpStack"),
			"kotlin": set("Thread.dumpStack"),
			"c":      set("__debugbreak __builtin_debugtrap"),
			"cpp":    set("__debugbreak __builtin_debugtrap"),
		},
		printers: set(`print println eprint eprintln printf fprintf puts fmt.Print fmt.Printf fmt.Println fmt.Fprintf
			fmt.Fprintln log.Print log.Printf log.Println console.log console.error console.warn System.out.println
			System.out.printf System.err.println error_log echo`),
		skips: set(`skip pending pytest.skip pytest.xfail self.skipTest this.skip t.skip ctx.skip test.skip GTEST_SKIP
			SKIP RETURN_SKIP $this.markTestSkipped $this.markTestIncomplete self.markTestSkipped static.markTestSkipped`),
		failures: set(`panic unwrap unwrap_err unreachable abort exit Exit Fatal Fatalf FATAL raise throw error done reject plan
			wait_for waitFor waitForElement waitForElementToBeRemoved check_call check_output raise_for_status join await
			fnmatch_lines fnmatch_lines_random re_match_lines no_fnmatch_line no_re_match_line`),
		imported: set(`ok notOk equal notEqual same notSame strictSame is isNot strictEqual notStrictEqual deepEqual deepStrictEqual
			match throws rejects doesNotThrow ifError`),
		asserters: set("assert require Assert Assertions assert.strict expect Expect is qt"),
	}
})

// addCall records what a call means for the declaration that holds it.
func (b *builder) addCall(in place, c call) {
	in.decl.Calls = append(in.decl.Calls, c.name)
	words := known()
	qualified := c.name
	if c.receiver != "" {
		qualified = c.receiver[:min(len(c.receiver), maxOperands)] + "." + c.name
	}
	switch {
	case words.debuggers[b.language.name][qualified]:
		if !in.guarded {
			b.mark(Debug, c.at, qualified)
		}
	case words.printers[qualified]:
		b.addPrint(in, c, qualified)
	case in.decl.Testing && (words.skips[qualified] || (c.onHandle && strings.HasPrefix(c.name, "Skip"))):
		kind := Skip
		if in.depth > 0 || in.conditional {
			kind = SkipIf
		}
		b.mark(kind, c.at, qualified)
	case c.asserts(in.decl.Testing) || (in.decl.Testing && words.imported[qualified] && listed("javascript typescript tsx", b.language.name)):
		b.addAssertion(in, c.at)
	case words.failures[c.name] || hasWordPrefix(c.name, "must", "check", "ensure", "require", "verify", "validate", "expect", "assume"):
		in.decl.MayFail = true
	}
	if in.decl.Testing {
		b.markVacuous(c.vacuous(), c.at)
	}
}

func (b *builder) addAssertion(in place, at span) {
	in.decl.Asserts = append(in.decl.Asserts, b.line(at.start))
}

func (c call) asserts(inTest bool) bool {
	switch {
	case c.name == "New": // testify's assert.New(t)
		return false
	case c.onHandle:
		return hasWordPrefix(c.name, "error", "errorf", "fatal", "fatalf", "fail")
	case hasWordPrefix(c.name, "assert", "refute") || strings.Contains(c.name, "_assert") || strings.Contains(c.name, "_ASSERT"):
		return true
	case !inTest:
		return false
	case isExpectation(c.name), strings.HasPrefix(c.name, "assert"): // PHP ignores case, so assertsame is one too
		return true
	case c.receiver == "":
		return hasWordPrefix(c.name, "expect", "verify", "should", "fail", "flunk", "raises", "warns") ||
			listed("eq_ ne_ le_ ok_ is_ in_ not_in is_not is_not_ is_true is_false is_none", c.name) || strings.HasPrefix(c.name, "REQUIRE") || strings.HasPrefix(c.name, "CHECK")
	case c.receiver == "t": // the handle in ava, tap and node:test
		return !slices.Contains([]string{"log", "test", "plan", "end", "teardown", "Log", "Logf", "String"}, c.name)
	case c.receiver == "pytest":
		return slices.Contains([]string{"raises", "warns", "fail", "deprecated_call"}, c.name)
	case slices.Contains([]string{"s", "suite", "a", "r", "req"}, c.receiver) || strings.HasSuffix(c.receiver, "Require()") || strings.HasSuffix(c.receiver, "Assert()"):
		return c.isTestifyMethod()
	}
	return known().asserters[c.receiver] || c.isChained() || hasWordPrefix(c.name, "should", "wont") || strings.HasPrefix(c.name, "must_") || c.name == "fail"
}

// isChained reports whether the call ends a chain such as t.assert.ok, got.should.be.above or then(got).isZero.
func (c call) isChained() bool {
	tail := c.receiver[max(0, len(c.receiver)-maxOperands):] + "."
	isFluent := hasWordPrefix(c.receiver, "then") && strings.HasSuffix(c.receiver, ")")
	return strings.HasSuffix(tail, ".assert.") || strings.Contains(tail, ".should.") || isFluent
}

// isExpectation reports whether a call fails a test unless something is thrown,
// called or shown, as PHPUnit's, a mock's and Testing Library's do.
func isExpectation(name string) bool {
	for _, prefix := range []string{"expectException", "setExpectedException", "expectOutput", "expectError", "expectWarning", "expectDeprecation"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	_, query, _ := strings.Cut(name, "By")
	return name == "expects" || name == "EXPECT" ||
		(hasWordPrefix(name, "get", "find") && listed("Text Role TestId LabelText PlaceholderText AltText DisplayValue", query))
}

func (c call) isTestifyMethod() bool {
	return c.arguments != "" && hasWordPrefix(c.name, "equal", "not", "no", "error", "true", "false", "nil", "len", "empty", "zero", "contains", "greater", "less", "elements", "panics")
}

// hasWordPrefix reports whether one of the lower-case words is the first of name's.
func hasWordPrefix(name string, words ...string) bool {
	name = strings.TrimLeft(name, "_")
	for _, word := range words {
		if len(name) >= len(word) && name[0]|0x20 == word[0] && strings.EqualFold(name[:len(word)], word) &&
			(len(name) == len(word) || name[len(word)] < 'a') {
			return true
		}
	}
	return false
}

func (b *builder) addPrint(in place, c call, qualified string) {
	if in.guarded {
		return
	}
	const margin = 32 // room for a stream's name before the text
	head := c.arguments[:min(len(c.arguments), margin)]
	if quote := strings.IndexAny(head, "\"'`"); quote >= 0 {
		text := strings.TrimPrefix(c.arguments[quote+1:], `\n`)
		// "[DEBUG]" is how Go's log package is given levels.
		if levelled := c.receiver == "log" && strings.HasPrefix(text, "[DEBUG]"); !levelled && isDebugLabel(text) {
			b.mark(Debug, c.at, qualified)
			return
		}
		if isSentence(text) {
			return
		}
	}
	if qualified == "console.log" {
		b.mark(Console, c.at, qualified)
	}
}

// isSentence reports whether a string opens as a message for users does: not in
// lower case, and with three words or more.
func isSentence(text string) bool {
	text = text[:min(len(text), maxOperands)]
	if end := strings.IndexAny(text, "\"'`"); end >= 0 {
		text = text[:end]
	}
	words := strings.Fields(text)
	return len(words) >= 3 && (words[0][0] < 'a' || words[0][0] > 'z')
}

func isDebugLabel(text string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, " [>=*#!-"), "DEBUG")
	return ok && !strings.HasPrefix(rest, "_") && !strings.HasPrefix(rest, "=")
}

// isDebugSwitch reports whether a condition asks if the user wants diagnostics.
func isDebugSwitch(condition string) bool {
	lower := strings.ToLower(condition[:min(len(condition), maxOperands)])
	return strings.Contains(lower, "debug") || strings.Contains(lower, "verbose") || strings.Contains(lower, "trace")
}
