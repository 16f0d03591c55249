package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
)

var messageNamesUnknown = &Check{
	Rule: criteria.Rule{
		ID: "message-names-unknown", Severity: criteria.Consider,
		Summary: "The message names an identifier or a file that is in neither the change nor the repository.",
		Detail: "The name is misspelt, was changed after the message was written, or never existed, and a search for it will fail. " +
			"A name is a word in camelCase or snake_case, a call, a path, or a word in backticks. " +
			"Brands such as gRPC, placeholders, links, pasted output, plans, names from earlier subjects and the steps of a squashed pull request are spared. " +
			"So is a name that the message mentions only as background, unless it is a slip for one in the change.",
	},
	OfMessage: true,
	Run: func(in *Input) []report.Finding {
		const mostNamed = 5
		var unknown, meant []string
		// The message of an update retells the dependency's own changes.
		if files := in.Change.Change.Files; len(files) > 0 && !slices.ContainsFunc(files, func(file *gitsrc.File) bool { return !listsDependencies(file.Path) }) {
			return nil
		}
		changed := sync.OnceValue(func() []changedName { return changedNames(in) })
		for _, m := range notInChange(in, mentionsIn(in.Message)) {
			if len(unknown) == mostNamed {
				break
			}
			near, same := nearestName(m.name, changed())
			if !same && (m.claimed || near != "") && !isInRepository(in, m.name) {
				if unknown = append(unknown, m.name); near != "" {
					meant = append(meant, near)
				}
			}
		}
		if len(unknown) == 0 {
			return nil
		}
		fix := "Use the name that the code uses."
		if len(meant) > 0 {
			fix += " The change has " + strings.Join(meant, ", ") + "."
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the message names %s, which neither the change nor the repository holds", strings.Join(unknown, ", ")),
			Fix:     fix,
		}}
	},
}

// namesIn returns the file or the identifiers that one word names.
func namesIn(word string) (names []string) {
	quoted := len(word) > 2 && word[0] == '`' && word[len(word)-1] == '`'
	word = strings.Trim(word, "`")
	called := strings.HasSuffix(word, "()")
	word = strings.Trim(strings.TrimPrefix(word, "./"), "()")
	switch {
	case strings.Contains(word, "*") || isPlaceholder(word): // a family of names, or an example
		return nil
	case strings.HasPrefix(word, "-"), strings.HasPrefix(word, ".") && strings.Contains(word, "/") && !isFileName(word): // a flag; a tool's folder
		return nil
	case isFileName(word) && isFileName(path.Dir(word)): // a.go/b.go
		return []string{path.Base(word)}
	case isFileName(word):
		return []string{word}
	}
	if test, _, isCase := strings.Cut(word, "/"); isCase && strings.HasPrefix(test, "Test") { // cases are named at run time
		word = test
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("./-", r) })
	for i, part := range parts {
		if isIdentifier(part, called && i == len(parts)-1 || quoted && !strings.ContainsAny(word, "/-")) {
			names = append(names, part)
		}
	}
	return names
}

// isOftenForeign reports whether a name has a shape that products, the system's
// macros, other tools' files and plain words have too.
func isOftenForeign(name string) bool {
	if isFileName(name) {
		return outline.Language(name) == ""
	}
	return unicode.IsUpper(rune(name[0])) || len(outline.Words(name)) == 1
}

// isPlaceholder reports whether a name stands for any name, as NewXxx and someRule do.
func isPlaceholder(name string) bool {
	words := outline.Words(path.Base(name))
	return strings.Contains(strings.ToLower(name), "xxx") || len(words) > 1 && isListed(" my some your ", words[0]) ||
		len(words) > 2 && slices.ContainsFunc(words[1:len(words)-1], func(word string) bool { return word == "x" || word == "n" }) ||
		slices.ContainsFunc(words, func(word string) bool { return isListed(" foo foobar baz xyz ", word) })
}

func isFileName(word string) bool {
	extension := path.Ext(word)
	if !strings.Contains(word, "/") && (len(extension) < len(".go") || extension == ".js" && !strings.ContainsAny(word, "_-")) {
		return false // "i.e", "Node.js"
	}
	isMember := isListed(" .json .sql ", extension) && !strings.Contains(word, "/") && word != strings.ToLower(word) // Response.json
	known := outline.Language(word) != "" || isListed(" .md .json .yml .yaml .toml ", extension)
	return known && !isMember && extension == strings.ToLower(extension) && len(path.Base(word)) > len(extension) && !strings.Contains(word, "..")
}

const (
	// A capitalised name is more often a product's than a declaration's, unless
	// it opens or ends as declarations do.
	codeOpenings = " add build check close create delete do err find get handle has init is load make must new parse read remove run set test update validate with write "
	codeEndings  = " builder cache client config context factory func handler helper impl manager options parser reader request response service store test writer "
	brandEndings = " os bsd suse db ql js tls rpc ai "
)

// isIdentifier reports whether a word is shaped like a name in code. One that
// is marked as code, by backticks or a call, needs no shape.
func isIdentifier(word string, marked bool) bool {
	const shortest = 4
	words := outline.Words(word)
	isHash := strings.Trim(word, "0123456789abcdef") == ""
	switch {
	case len(word) < shortest || len(words) == 0 || unicode.IsDigit(rune(word[0])) || isHash:
		return false
	case marked:
		return len(words) > 1 || word != strings.ToUpper(word) // not an acronym, such as `CRLF`
	case len(words) < 2:
		return false
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case strings.Contains(word, "_"):
		return len(last) > 1 && !strings.HasSuffix(last, "64") // neither option_x nor linux_arm64
	case unicode.IsUpper(rune(word[0])):
		return isListed(codeOpenings, first) || isListed(codeEndings, last)
	}
	return len(first) > 1 && (isListed(codeOpenings, first) || !isListed(brandEndings, strings.TrimRight(last, "0123456789")))
}
