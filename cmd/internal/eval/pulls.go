package eval

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"review/criteria"
	"review/textdiff"
)

// pull is a pull request with its review comments, in AACR-Bench's terms.
type pull struct {
	Repo       string
	PR         int
	Base, Head string
	Positives  []struct {
		Path     string
		FromLine int `json:"from_line"`
		ToLine   int `json:"to_line"`
		Note     string
	}
}

func parsePulls(raw []byte) ([]*Case, error) {
	var pulls []pull
	if err := json.Unmarshal([]byte(textdiff.Decode(raw)), &pulls); err != nil {
		return nil, fmt.Errorf("not a list of pull requests: %w", err)
	}
	// Every label is about code, which no finding about a message can match.
	jobs := slices.DeleteFunc(slices.Clone(criteria.Jobs), func(job string) bool { return job == criteria.Hygiene })
	var cases []*Case
	for i, p := range pulls {
		if !filepath.IsLocal(p.Repo) || p.Base == "" || p.Head == "" {
			return nil, fmt.Errorf("pull request %d of the list needs a repo (owner/name), a base and a head", i+1)
		}
		c := &Case{Name: fmt.Sprint(p.Repo, "#", p.PR), Jobs: jobs, repository: p.Repo, revision: p.Base + ".." + p.Head}
		if p.PR == 0 {
			c.Name = fmt.Sprintf("%s@%.8s", p.Repo, p.Head)
		}
		for _, comment := range p.Positives {
			first, last := min(comment.FromLine, comment.ToLine), max(comment.FromLine, comment.ToLine)
			if first == 0 {
				first = last
			}
			c.Labels = append(c.Labels, Label{File: comment.Path, First: first, Last: last, Note: comment.Note})
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// clone finds a case's repository in the folder of clones.
func (c *Case) clone(clones string) (string, error) {
	for _, name := range []string{c.repository, path.Base(c.repository)} {
		dir := filepath.Join(clones, filepath.FromSlash(name))
		if _, err := os.Stat(dir); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("no clone of %s: put one at %s, or name their folder with --clones", c.repository, filepath.Join(clones, c.repository))
}
