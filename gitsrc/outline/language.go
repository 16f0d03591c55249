package outline

import (
	"path"
	"slices"
	"strings"
)

// language is a source language, whether or not there is a parser for it.
type language struct {
	name       string
	extensions string // separated by spaces
	syntax     *commentSyntax
}

var languages = []language{
	{"go", "go", &slashesAndBackticks},
	{"python", "py pyi pyw", &pythonComments},
	{"typescript", "ts mts cts", &slashesAndBackticks},
	{"tsx", "tsx", &slashesAndBackticks},
	{"javascript", "js mjs cjs jsx", &slashesAndBackticks},
	{"rust", "rs", &slashes},
	{"java", "java", &slashes},
	{"c", "c h", &slashes},
	{"cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp inl", &slashes},
	{"ruby", "rb rake", &hashes},
	{"php", "php", &phpComments},
	{"kotlin", "kt kts", &slashes},
	{"shell", "sh bash zsh ksh fish bats", &hashes},
	{"odin", "odin", &slashesAndBackticks},
	{"csharp", "cs", &slashes},
	{"fsharp", "fs fsx", &slashes},
	{"swift", "swift", &slashes},
	{"objective-c", "m mm", &slashes},
	{"scala", "scala", &slashes},
	{"groovy", "groovy", &slashes},
	{"dart", "dart", &slashes},
	{"zig", "zig", &slashes},
	{"d", "d", &slashesAndBackticks},
	{"cuda", "cu cuh", &slashes},
	{"shader", "glsl hlsl wgsl", &slashes},
	{"solidity", "sol", &slashes},
	{"assembly", "s", &slashes},
	{"vue", "vue", &componentComments},
	{"svelte", "svelte", &componentComments},
	{"astro", "astro", &componentComments},
	{"sql", "sql", &sqlComments},
	{"lua", "lua", &luaComments},
	{"haskell", "hs", &haskellComments},
	{"elm", "elm", &haskellComments},
	{"ocaml", "ml mli", &ocamlComments},
	{"perl", "pl pm", &hashes},
	{"r", "r", &hashes},
	{"julia", "jl", &pythonComments},
	{"nim", "nim", &pythonComments},
	{"elixir", "ex exs", &pythonComments},
	{"crystal", "cr", &hashes},
	{"powershell", "ps1 psm1", &powershellComments},
	{"erlang", "erl hrl", &percents},
	{"clojure", "clj cljs cljc", &semicolons},
	{"lisp", "lisp el scm rkt", &semicolons},
}

func languageOf(file string) *language {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
	for i := range languages {
		for known := range strings.SplitSeq(languages[i].extensions, " ") {
			if known == extension {
				return &languages[i]
			}
		}
	}
	return nil
}

// Language names the language of a source file, in lower case. It is empty for
// prose, data and settings.
func Language(file string) string {
	if found := languageOf(file); found != nil {
		return found.name
	}
	return ""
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
	return inFolder(file, func(folder string) bool {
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
