package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"review/criteria"
	"review/gitsrc"
)

// Case is a change whose faults are known.
type Case struct {
	Name   string
	Labels []Label
	// Jobs are the jobs to run and score.
	Jobs []string

	// A case either carries its commits, or names a range in a public repository.
	drafts               []gitsrc.Draft
	repository, revision string
}

// Label is a finding that a review should make.
type Label struct {
	// Rules are those that the finding may cite. None means any.
	Rules []string `json:"rules,omitempty"`
	File  string   `json:"file"`
	First int      `json:"first"`
	Last  int      `json:"last"`
	Note  string   `json:"note"`
}

// isAnywhere reports whether a label has only its note, as an omission has no line of its own.
func (l Label) isAnywhere() bool { return l.File == "" && len(l.Rules) == 0 }

// Load reads a folder of .txtar cases, one such file, or a .json file of pull
// requests. Labels may cite only the given rules.
func Load(path string, rules *criteria.Set) ([]*Case, error) {
	var cases []*Case
	err := filepath.WalkDir(path+folderSuffix(path), func(file string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(file))
		if err != nil || entry.IsDir() || file != path && extension != ".txtar" {
			return err
		}
		raw, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var read []*Case
		if extension == ".json" {
			read, err = parsePulls(raw)
		} else {
			read = make([]*Case, 1)
			read[0], err = parseArchive(strings.TrimSuffix(entry.Name(), filepath.Ext(file)), raw, rules)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		cases = append(cases, read...)
		return nil
	})
	if err == nil && len(cases) == 0 {
		err = errors.New(path + " holds no cases")
	}
	return cases, err
}

// folderSuffix makes the walk enter a folder that is named by a link.
func folderSuffix(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return string(filepath.Separator)
	}
	return ""
}
