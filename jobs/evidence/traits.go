package evidence

import (
	"regexp"
	"strings"
	"sync"

	"review/gitsrc/outline"
)

// trait is a way of a language's that bears on what a name refers to.
type trait uint

const (
	// implicitSelf lets a method name its type's members bare.
	implicitSelf trait = 1 << iota
	// namesParents makes a type name each interface that it implements.
	namesParents
	// methodsApart lets a method be defined away from its type.
	methodsApart
	// closedTypes keeps a project from adding methods to a library's types.
	closedTypes
	// callsMethods never takes a method for a value, except after two colons.
	callsMethods
	// lendsPrivates lets other types call a private method: heirs, or those that use a trait.
	lendsPrivates
	// takesBlocks calls a function with a block and no parentheses.
	takesBlocks
	// qualifiesFunctions puts a namespace or a receiver before a free function.
	qualifiesFunctions
	// bareGlobals writes much besides local variables as bare names in lower case.
	bareGlobals
	// endsInValue returns a function's last expression.
	endsInValue
)

// habits are what evidence must know of one language.
type habits struct {
	traits trait
	// constructor is its name, if not its class's, and parent the word for super.
	constructor, parent string
}

var habitsByLanguage = map[string]habits{
	"go":         {traits: methodsApart | closedTypes | bareGlobals},
	"python":     {traits: closedTypes, constructor: "__init__"},
	"javascript": {constructor: "constructor"},
	"rust":       {traits: methodsApart | callsMethods | endsInValue},
	"java":       {traits: implicitSelf | namesParents | closedTypes | callsMethods},
	"kotlin":     {traits: implicitSelf | namesParents | takesBlocks | qualifiesFunctions},
	"scala":      {traits: implicitSelf | namesParents | takesBlocks},
	"groovy":     {traits: implicitSelf | namesParents | takesBlocks},
	"c":          {traits: implicitSelf | namesParents | methodsApart},
	"cpp":        {traits: implicitSelf | namesParents | methodsApart | closedTypes | callsMethods | qualifiesFunctions},
	"csharp":     {traits: implicitSelf | namesParents | methodsApart, parent: "base"},
	"swift":      {traits: implicitSelf | methodsApart | takesBlocks, constructor: "init"},
	"dart":       {traits: implicitSelf},
	"solidity":   {traits: implicitSelf, constructor: "constructor"},
	"ruby":       {traits: implicitSelf | lendsPrivates | bareGlobals | endsInValue, constructor: "initialize"},
	"php":        {traits: namesParents | closedTypes | callsMethods | lendsPrivates, constructor: "__construct", parent: "parent"},
	"shell":      {traits: bareGlobals},
	"perl":       {traits: bareGlobals},
}

// habitsOf gives a language that is not listed those of its family.
func habitsOf(file string) habits {
	if own, listed := habitsByLanguage[outline.Language(file)]; listed {
		return own
	}
	return habitsByLanguage[familyOf(file)]
}

func (t trait) isOf(file string) bool { return habitsOf(file).traits&t != 0 }

var phpCallable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[(\$\w+|\w+)(?:::class)?, *['"](\w+)['"]\]`)
})

// plainly respells what would mislead in a line of PHP: a dot joins strings, and
// [$this, 'name'] stands for a call.
func plainly(file, line string) string {
	if outline.Language(file) != "php" {
		return line
	}
	if strings.Contains(line, "[") {
		line = phpCallable().ReplaceAllString(line, "${1}->${2}()")
	}
	return strings.ReplaceAll(line, ".", "+")
}
