package outline

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// heading is what the first line of a declaration says. It is zero for any other line.
type heading struct {
	kind        Kind
	name, owner string
	// extends says that it adds members to a type that is declared elsewhere.
	extends bool
}

func (h heading) opensBlock() bool { return h.name != "" && h.kind != Var && h.kind != Const }

// The patterns read a line with its modifiers cut off.
type headingPatterns struct {
	annotations, modifiers, dependency          *regexp.Regexp
	function, bound, shell, class, boundClass   *regexp.Regexp
	variable, typedFunction, typed, constructor *regexp.Regexp
}

var headings = sync.OnceValue(func() headingPatterns {
	const (
		name      = `([\pL_$][\pL\d_$]*)`
		qualifier = `((?:[\pL\d_]+(?:<[^()]*>)?[.:]+)*)`
		written   = `(?:\([^=]*\)|[\pL_$][\pL\d_.$]*(?:<[^=]*>)?)[?*&\[\],]*\s+[*&]*`
	)
	pattern := regexp.MustCompile
	return headingPatterns{
		annotations: pattern(`^(?:(?:\[[A-Za-z].*\]|@[\w.]+(?:\(.*?\))?)(?:\s+|$))+`),
		modifiers: pattern(`^\(?(?:(?:abstract|actual|async|base|case|const|convenience|data|default|explicit|export|extern|external|factory|file|fileprivate|final|implicit|indirect|` +
			`inline|internal|late|lazy|local|mutating|new|nonisolated|open|override|package|partial|private|protected|pub|public|readonly|ref|required|sealed|static|suspend|synchronized|unsafe|virtual|volatile)` +
			`(?:\(\w+\)|\[\w+\])?\s+)*`),
		dependency:    pattern(`^(?:(?:global |@testable )?(import|using|use|alias|source|\.|part|namespace|package)\s+|(?:\w+ )?\w+ = (?:require|@import)\b)([^(].*|\(\s*["'].*)$`),
		function:      pattern(`^(?:class )?(?:func|fun|fn|def|defp|defmacrop?|defn-?|defun|function|sub|proc|modifier)\s+(?:<[^>]*>\s*)?` + qualifier + `([\pL_][\pL\d_]*(?:-[\pL\d_]+)*)`),
		bound:         pattern(`^` + qualifier + name + `\s*(?:=|<-|::)\s*(?:function|proc)\b`),
		shell:         pattern(`^()` + name + `\s*\(\)\s*(?:[{(].*)?$`),
		class:         pattern(`^(extension(?: type)?|impl|(?:enum |record |mixin |interface )?(?:class|struct)|interface|enum|record|trait|object|protocol|actor|mixin|contract|library|defmodule|defprotocol|module)\s+` + qualifier + name),
		boundClass:    pattern(`^` + name + `\s*(?:=|::)\s*(?:extern |packed )?(?:struct|enum|union)\b`),
		variable:      pattern(`^(?:class )?(?:var|let|val)\s+` + name),
		typedFunction: pattern(`^` + written + qualifier + name + `\s*(?:<(?:[^()=]|\([^()]*\))*>)?\s*\(`),
		typed:         pattern(`^` + written + `(?:get\s+|[\w<>]+\.)?` + name + `\s*(=>|[{=;]|$)`),
		constructor:   pattern(`^` + name + `(?:\.` + name + `)?\??\s*\(`),
	}
})

// WritesTypeFirst reports whether a file's language puts a type before the name that has it.
func WritesTypeFirst(file string) bool { return writesTypeFirst(Language(file)) }

func writesTypeFirst(language string) bool {
	return listed("java c cpp php csharp dart groovy d cuda shader objective-c solidity", language)
}

// heading reads a line that is directly inside the type owner, if that is set.
func (s *sketcher) heading(code, owner string) heading {
	p := headings()
	modifiers := p.modifiers.FindString(code)
	code = code[len(modifiers):]
	match := func(pattern *regexp.Regexp) []string { return pattern.FindStringSubmatch(code) }
	functions := []*regexp.Regexp{p.function, p.bound}
	if s.language.name == "shell" {
		functions = []*regexp.Regexp{p.function, p.shell}
	}
	for _, pattern := range functions {
		if found := match(pattern); found != nil {
			// In Lua, M.run is a function of the module, and Job:run a method.
			if class, isMethod := strings.CutSuffix(found[1], ":"); isMethod && s.language.name == "lua" {
				owner = Unqualified(class)
			}
			return functionHeading(found[2], owner)
		}
	}
	if s.language.name == "shell" {
		return heading{}
	}
	if found := match(p.class); found != nil {
		return heading{kind: Type, name: found[3], owner: owner, extends: found[1] == "extension" || found[1] == "impl"}
	}
	if found := match(p.boundClass); found != nil {
		return heading{kind: Type, name: found[1], owner: owner}
	}
	if found := match(p.constructor); found != nil && owner != "" && (found[1] == owner || found[1] == "init" || found[1] == "constructor") {
		return functionHeading(cmp.Or(found[2], found[1]), owner)
	}
	if found := match(p.variable); found != nil {
		return valueHeading(found[1], owner, modifiers, strings.HasSuffix(code, "{") && !strings.Contains(code, "="))
	}
	if !writesTypeFirst(s.language.name) || listed("await return throw else yield using goto delete emit event typedef extends implements with", LeadingWord(code)) {
		return heading{}
	}
	if found := match(p.typedFunction); found != nil {
		return functionHeading(found[2], owner)
	}
	if found := match(p.typed); found != nil && (owner != "" || modifiers != "") {
		return valueHeading(found[1], owner, modifiers, found[2] == "=>" || found[2] == "" || strings.HasSuffix(code, "{") && found[2] == "{")
	}
	return heading{}
}

func functionHeading(name, owner string) heading {
	if owner == "" {
		return heading{kind: Func, name: name}
	}
	return heading{kind: Method, name: name, owner: owner}
}

// valueHeading takes a property that has code of its own for a method.
func valueHeading(name, owner, modifiers string, computed bool) heading {
	switch {
	case computed:
		return functionHeading(name, owner)
	case Mentions(modifiers, "const") || Mentions(modifiers, "static") || name == strings.ToUpper(name):
		return heading{kind: Const, name: name, owner: owner}
	}
	return heading{kind: Var, name: name, owner: owner}
}
