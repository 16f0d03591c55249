package hook

import (
	"slices"
	"strings"

	"review/gitsrc"
)

// valued are the options of `git commit` that take the next word as their value.
var valued = []string{
	"m", "F", "C", "c", "t", "message", "file", "reuse-message", "reedit-message", "template",
	"author", "date", "cleanup", "fixup", "squash", "trailer", "pathspec-from-file",
}

// options is a git subcommand's arguments.
type options struct {
	values map[string][]string // by name, without dashes
	paths  []string            // absolute, or magic pathspecs
}

func readOptions(subcommand string, args []string, dir string) options {
	o := options{values: map[string][]string{}}
	set := func(name, value string, attached bool) (took bool) {
		took = subcommand == "commit" && slices.Contains(valued, name)
		if took && !attached && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		o.values[name] = append(o.values[name], value)
		return took
	}
	for onlyPaths := false; len(args) > 0; {
		arg := args[0]
		switch args = args[1:]; {
		case onlyPaths || !strings.HasPrefix(arg, "-"):
			o.paths = append(o.paths, pathspec(dir, arg))
		case arg == "--":
			onlyPaths = true
		case strings.HasPrefix(arg, "--"):
			set(strings.Cut(arg[2:], "="))
		default: // a cluster such as -am, up to the option that takes the rest
			for i := 1; i < len(arg); i++ {
				if set(arg[i:i+1], arg[i+1:], i+1 < len(arg)) || arg[i] == 'S' || arg[i] == 'u' {
					break
				}
			}
		}
	}
	return o
}

// pathspec widens an unknown path to everything: better to review too much.
func pathspec(dir, arg string) string {
	switch {
	case strings.Contains(arg, unknown):
		return gitsrc.Everything
	case strings.HasPrefix(arg, ":"):
		return arg
	}
	return within(dir, arg)
}

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return o.values[name] != nil })
}

func (o options) pathsOrEverything() []string {
	if len(o.paths) == 0 {
		return []string{gitsrc.Everything}
	}
	return o.paths
}
