package criteria

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/gitsrc"
	"review/textdiff"
)

// The model jobs.
const (
	Defects     = "defects"
	Tests       = "tests"
	Duplication = "duplication"
	Claims      = "claims"
	Hygiene     = "hygiene"
	Namer       = "namer"
)

// Jobs lists the model jobs, the most valuable first.
var Jobs = []string{Defects, Tests, Duplication, Claims, Hygiene, Namer}

//go:embed *.md guidance/*.md
var builtIn embed.FS

// File is the text of a criteria file, as it was saved.
type File struct {
	// Path names the file in errors. Its last element, less the extension,
	// names the file's guidance and, if it is a job's name, its default job.
	Path string
	Text string
}

// Guidance is advice that a job is given beside its rules.
type Guidance struct {
	Name string `json:"name"`
	Job  string `json:"job"`
	// Paths are the globs of the files that it is sent with; none means all.
	Paths []string `json:"paths,omitempty"`
	Text  string   `json:"text"`
}

// Set is what the model jobs judge by.
type Set struct {
	Rules    []Rule
	Guidance []Guidance
}

// Load lays files over the built-in criteria. Give the layers from the weakest:
// the user's, the repository's, then --rules. A rule replaces an earlier one
// with its id, and guidance replaces that of an earlier file with its name.
func Load(layers ...[]File) (*Set, error) {
	set := &Set{}
	for _, file := range slices.Concat(builtInFiles(), slices.Concat(layers...)) {
		guidance, rules, err := parse(file)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules {
			set.Rules = replace(set.Rules, rule, func(old Rule) bool { return old.ID == rule.ID })
		}
		if guidance.Text != "" {
			set.Guidance = replace(set.Guidance, guidance, func(old Guidance) bool { return old.Name == guidance.Name })
		}
	}
	return set, nil
}

func replace[T any](list []T, value T, same func(T) bool) []T {
	if at := slices.IndexFunc(list, same); at >= 0 {
		list[at] = value
		return list
	}
	return append(list, value)
}

func builtInFiles() []File {
	// Nothing here can fail: the files are part of the binary.
	guidance, _ := fs.Glob(builtIn, "guidance/*.md")
	var names []string
	for _, job := range Jobs {
		names = append(names, job+".md")
	}
	var files []File
	for _, name := range append(names, guidance...) {
		text, _ := builtIn.ReadFile(name)
		files = append(files, File{name, string(text)})
	}
	return files
}

// ReadPath reads a layer from disk: one file, or the *.md files of a folder.
func ReadPath(name string) ([]File, error) {
	names := []string{name}
	if entries, err := os.ReadDir(name); err == nil {
		names = nil
		for _, entry := range entries {
			if !entry.IsDir() && isMarkdown(entry.Name()) {
				names = append(names, filepath.Join(name, entry.Name()))
			}
		}
	}
	var files []File
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("reading rules: %w", err)
		}
		files = append(files, File{name, string(text)})
	}
	return files, nil
}

// ReadTree reads the repository's layer, .review/criteria/*.md, from a tree.
// A link there is an error, as its rules would silently be lost.
func ReadTree(tree *gitsrc.Tree) ([]File, error) {
	top, topErr := tree.Entry(".review")
	folder, folderErr := tree.Entry(".review/criteria")
	entries, err := tree.List(folder.Path)
	if err = errors.Join(topErr, folderErr, err); err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry gitsrc.Entry) bool { return !isMarkdown(entry.Path) })
	for _, entry := range append(entries, top, folder) {
		if entry.Mode == gitsrc.Symlink || entry.Mode == gitsrc.Submodule {
			return nil, fmt.Errorf("%s is a link, and links are not followed: commit a copy, or pass it to --rules", entry.Path)
		}
	}
	var files []File
	for _, entry := range entries {
		if entry.Mode.IsFile() {
			text, err := tree.Read(entry.Path)
			if err != nil {
				return nil, err
			}
			files = append(files, File{entry.Path, string(text)})
		}
	}
	return files, nil
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// For returns the rules and guidance that apply to a file. The empty path
// selects those that apply everywhere.
func (s *Set) For(file string) *Set {
	return s.filter(func(_ string, globs []string) bool {
		if len(globs) > 0 && strings.HasPrefix(globs[0], "!") { // exceptions to every file
			globs = append([]string{"**"}, globs...)
		}
		return len(globs) == 0 || file != "" && gitsrc.MatchAny(globs, file)
	})
}

// Of returns one job's rules and guidance.
func (s *Set) Of(job string) *Set {
	return s.filter(func(owner string, _ []string) bool { return owner == job })
}

func (s *Set) filter(keep func(job string, globs []string) bool) *Set {
	return &Set{
		Rules:    slices.DeleteFunc(slices.Clone(s.Rules), func(r Rule) bool { return !keep(r.Job, r.Paths) }),
		Guidance: slices.DeleteFunc(slices.Clone(s.Guidance), func(g Guidance) bool { return !keep(g.Job, g.Paths) }),
	}
}

// Rule finds a rule by its id, in any letter case.
func (s *Set) Rule(id string) (Rule, bool) {
	id = slug(id)
	if at := slices.IndexFunc(s.Rules, func(rule Rule) bool { return rule.ID == id }); at >= 0 {
		return s.Rules[at], true
	}
	return Rule{}, false
}

// Instructions words the set for a model, one paragraph for each guidance and
// rule. Block quotes are for people, and cost no tokens.
func (s *Set) Instructions() []string {
	scope := func(globs []string) string {
		if len(globs) == 0 {
			return ""
		}
		return ", only in " + strings.Join(globs, " ")
	}
	var paragraphs []string
	for _, guidance := range s.Guidance {
		paragraphs = append(paragraphs, withoutQuotes(guidance.Text))
	}
	for _, rule := range s.Rules {
		text := strings.TrimSpace(rule.Summary + " " + withoutQuotes(rule.Detail))
		paragraphs = append(paragraphs, fmt.Sprintf("- %s (%s%s): %s", rule.ID, rule.Severity, scope(rule.Paths), text))
	}
	return paragraphs
}

func withoutQuotes(text string) string {
	var fence textdiff.Fence
	quoted := func(line string) bool { return !fence.Holds(line) && strings.HasPrefix(line, "> ") }
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(textdiff.Lines(text), quoted), "\n"))
}
