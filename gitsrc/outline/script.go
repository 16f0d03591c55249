package outline

import (
	"path"
	"strings"
)

// interpreters gives the extension of each one's language.
var interpreters = map[string]string{
	"sh": "sh", "bash": "sh", "dash": "sh", "zsh": "sh", "ksh": "sh", "fish": "sh", "bats": "sh",
	"python": "py", "node": "js", "ruby": "rb", "perl": "pl", "php": "php", "lua": "lua", "pwsh": "ps1",
}

// MayBeSource reports whether a file is source code, or may turn out to be by its #! line.
func MayBeSource(file string) bool { return path.Ext(file) == "" || Language(file) != "" }

// IsScript reports whether a file has no extension, and a #! line instead.
func IsScript(file, text string) bool { return path.Ext(file) == "" && strings.HasPrefix(text, "#!") }

// scriptExtension returns the extension that a script would have, or "".
func scriptExtension(file, text string) string {
	if !IsScript(file, text) {
		return ""
	}
	command, _, _ := strings.Cut(text[len("#!"):], "\n")
	for word := range strings.FieldsSeq(command) {
		if extension, known := interpreters[strings.TrimRight(path.Base(word), "0123456789.")]; known {
			return "." + extension
		}
	}
	return ""
}
