package outline

import (
	"path"
	"slices"
	"strings"
	"sync"

	"review/textdiff"
)

// language is a source language, whether or not there is a parser for it.
type language struct {
	name       string
	extensions string // separated by spaces
	syntax     *commentSyntax
	dialect    *dialect // nil unless tree-sitter parses it
}

var languages = []language{
	{"go", "go", &slashesAndBackticks, nil},
	{"python", "py pyi pyw", &pythonComments, &python},
	{"typescript", "ts mts cts", &slashesAndBackticks, &script},
	{"tsx", "tsx", &slashesAndBackticks, &script},
	{"javascript", "js mjs cjs jsx", &slashesAndBackticks, &script},
	{"rust", "rs", &slashes, &rust},
	{"java", "java", &slashes, &java},
	{"c", "c h", &slashes, &cFamily},
	{"cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp inl", &slashes, &cFamily},
	{"ruby", "rb rake", &rubyComments, &ruby},
	{"php", "php", &phpComments, &php},
	{"kotlin", "kt kts", &slashes, &kotlin},
	{"shell", "sh bash zsh ksh fish bats", &hashes, nil},
	{"odin", "odin", &slashesAndBackticks, nil},
	{"csharp", "cs", &slashes, nil},
	{"fsharp", "fs fsx", &slashes, nil},
	{"swift", "swift", &slashes, nil},
	{"objective-c", "m mm", &slashes, nil},
	{"scala", "scala", &slashes, nil},
	{"groovy", "groovy", &slashes, nil},
	{"dart", "dart", &slashes, nil},
	{"zig", "zig", &slashes, nil},
	{"d", "d", &slashesAndBackticks, nil},
	{"cuda", "cu cuh", &slashes, nil},
	{"shader", "glsl hlsl wgsl", &slashes, nil},
	{"solidity", "sol", &slashes, nil},
	{"assembly", "s", &slashes, nil},
	{"vue", "vue", &componentComments, nil},
	{"svelte", "svelte", &componentComments, nil},
	{"astro", "astro", &componentComments, nil},
	{"sql", "sql", &sqlComments, nil},
	{"lua", "lua", &luaComments, nil},
	{"haskell", "hs", &haskellComments, nil},
	{"elm", "elm", &haskellComments, nil},
	{"ocaml", "ml mli", &ocamlComments, nil},
	{"perl", "pl pm", &hashes, nil},
	{"r", "r", &hashes, nil},
	{"julia", "jl", &pythonComments, nil},
	{"nim", "nim", &pythonComments, nil},
	{"elixir", "ex exs", &pythonComments, nil},
	{"crystal", "cr", &hashes, nil},
	{"powershell", "ps1 psm1", &powershellComments, nil},
	{"erlang", "erl hrl", &percents, nil},
	{"clojure", "clj cljs cljc", &semicolons, nil},
	{"lisp", "lisp el scm rkt", &semicolons, nil},
}

var byExtension = sync.OnceValue(func() map[string]*language {
	known := map[string]*language{}
	for i := range languages {
		for extension := range strings.FieldsSeq(languages[i].extensions) {
			known["."+extension] = &languages[i]
		}
	}
	return known
})

func languageOf(file string) *language { return byExtension()[strings.ToLower(path.Ext(file))] }

// Language names the language of a source file, in lower case. It is empty for
// prose, data and settings.
func Language(file string) string {
	if found := languageOf(file); found != nil {
		return found.name
	}
	return ""
}

// Family is Language, with one name for those that call each other freely.
func Family(file string) string {
	switch language := Language(file); language {
	case "typescript", "tsx", "vue", "svelte", "astro":
		return "javascript"
	case "cpp", "objective-c", "cuda":
		return "c"
	case "kotlin", "scala", "groovy":
		return "java"
	default:
		return language
	}
}

// IsTest reports whether file is source code that its language's conventions
// mark as a test, or as support for tests.
func IsTest(file string) bool {
	name := Language(file)
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	switch name {
	case "":
		return false
	case "go":
		return strings.HasSuffix(stem, "_test")
	}
	words := Words(stem)
	if len(words) == 0 {
		return inFolder(file, isTestFolder)
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case last == "test" || last == "tests" || last == "unittest" || stem == "conftest":
		return true
	case first == "test" && (strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-")):
		return true
	case strings.HasSuffix(stem, ".spec") || strings.HasSuffix(stem, ".cy") || strings.HasSuffix(stem, ".test-d"):
		return true
	case name == "ruby" && (last == "spec" || inFolder(file, func(folder string) bool { return folder == "spec" })):
		return true
	}
	return strings.HasSuffix(file, ".bats") || inFolder(file, isTestFolder)
}

func isTestFolder(folder string) bool {
	// The suffixes are Gradle's source sets and .NET's test projects.
	return slices.Contains([]string{"test", "tests", "Test", "Tests", "__tests__", "e2e"}, folder) ||
		strings.HasSuffix(folder, "Test") || strings.HasSuffix(folder, ".Tests") ||
		strings.HasSuffix(folder, "-tests") || strings.HasSuffix(folder, "_tests")
}

// IsFixture reports whether file is data for tests, which is often wrong on purpose.
func IsFixture(file string) bool {
	return textdiff.HoldsAny("/"+file, "/test/resources/", "/test/data/", "/tests/data/") || inFolder(file, func(folder string) bool {
		switch strings.Trim(strings.ToLower(folder), "_") {
		case "testdata", "test-data", "test_data", "fixture", "fixtures", "test-fixtures", "test_fixtures", "snapshots", "golden", "goldens":
			return true
		}
		return false
	})
}

func inFolder(file string, matches func(folder string) bool) bool {
	folders, _ := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		if matches(folder) {
			return true
		}
	}
	return false
}

// Parsers names the languages that have a parser: those that this build holds,
// and those that it lacks for want of cgo.
func Parsers() (present, absent []string) {
	for _, l := range languages {
		if extension, _, _ := strings.Cut(l.extensions, " "); CanParse("." + extension) {
			present = append(present, l.name)
		} else if l.dialect != nil {
			absent = append(absent, l.name)
		}
	}
	return present, absent
}
