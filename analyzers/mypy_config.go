package analyzers

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"review/gitsrc"
)

// mypyConfig holds the settings of mypy's main section, each as a list.
type mypyConfig map[string][]string

// mypyConfigIn returns the file that mypy would choose in a folder, or "".
func mypyConfigIn(tree *gitsrc.Tree, folder string) string {
	for _, name := range []string{"mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"} {
		if file := path.Join(folder, name); readMypyConfig(tree, file) != nil {
			return file
		}
	}
	return ""
}

// readMypyConfig returns nil if the file has no section for mypy.
func readMypyConfig(tree *gitsrc.Tree, file string) mypyConfig {
	if file == "" {
		return nil
	}
	if path.Ext(file) == ".toml" {
		return fromPyproject(textOf(tree, file))
	}
	return fromINI(textOf(tree, file))
}

func fromPyproject(text string) mypyConfig {
	var project map[string]any // not a struct, whose fields would match in any letter case
	if toml.Unmarshal([]byte(text), &project) != nil {
		return nil
	}
	tools, _ := project["tool"].(map[string]any)
	settings, found := tools["mypy"].(map[string]any)
	if !found {
		return nil
	}
	config := mypyConfig{}
	for name, value := range settings {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		for _, value := range values {
			config[name] = append(config[name], fmt.Sprint(value))
		}
	}
	return config
}

// fromINI errs towards finding a setting, as trust depends on it: an indented
// line counts both as a setting and as more of the one above, and only a header
// that is not indented ends mypy's section.
func fromINI(text string) mypyConfig {
	config, found, inside, last := mypyConfig{}, false, false, ""
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Python also takes the ASCII separators for spaces.
		bare := strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
		indented := !strings.HasPrefix(line, bare)
		switch {
		case bare == "" || bare[0] == '#' || bare[0] == ';':
		case strings.HasPrefix(bare, "[mypy]") || strings.HasPrefix(bare, "[DEFAULT]"):
			inside, found = true, found || bare[1] == 'm'
		case !indented && bare[0] == '[' && strings.Index(bare, "]") > 1:
			inside = false
		case inside:
			if indented && len(config[last]) > 0 {
				config[last][0] += "\n" + bare
			}
			if at := strings.IndexAny(bare, "=:"); at > 0 {
				name := strings.ToLower(strings.TrimSpace(bare[:at]))
				if config[name] = append(config[name], strings.TrimSpace(bare[at+1:])); !indented {
					last = name
				}
			}
		}
	}
	if !found {
		return nil
	}
	return config
}

// riskySetting returns a setting that makes mypy load code, start a program or
// write where the repository says, or "".
func (c mypyConfig) riskySetting() string {
	// Workers are started as modules, which Python looks for in the project first.
	risky := []string{"plugins", "executable", "workers", "install_types", "_report", "report_dirs", "junit", "_stats", "_file", "pdb"}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if slices.ContainsFunc(risky, func(part string) bool { return strings.Contains(name, part) }) {
			return name
		}
	}
	return ""
}

// targets lists the files and packages that the project has mypy check, as
// globs from its folder.
func (c mypyConfig) targets() (globs []string) {
	for _, name := range []string{"files", "packages", "modules"} {
		for target := range strings.FieldsFuncSeq(strings.Join(c[name], ","), func(r rune) bool { return r == ',' || r == '\n' }) {
			target = strings.TrimPrefix(strings.TrimSpace(target), "$MYPY_CONFIG_FILE_DIR/")
			switch folder := "**/" + strings.ReplaceAll(target, ".", "/"); {
			case target == "":
			case name != "files":
				globs = append(globs, folder, folder+".py")
			case path.Clean(target) == ".":
				globs = append(globs, "**")
			default:
				globs = append(globs, "/"+path.Clean(target))
			}
		}
	}
	return globs
}

// excluded returns the test for mypy's exclude setting, which mypy itself does
// not apply to files that it is given by name.
func (c mypyConfig) excluded() func(file string) bool {
	var patterns []*regexp.Regexp
	for _, pattern := range c["exclude"] {
		if verbose, ok := strings.CutPrefix(strings.TrimSpace(pattern), "(?x)"); ok {
			pattern = regexp.MustCompile(`#.*|\s`).ReplaceAllString(verbose, "")
		}
		if compiled, err := regexp.Compile(strings.TrimSpace(pattern)); err == nil && pattern != "" { // else it needs Python's look-around
			patterns = append(patterns, compiled)
		}
	}
	return func(file string) bool {
		return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(file) })
	}
}
