package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/textdiff"
)

// parseArchive reads one of our own cases.
func parseArchive(name string, raw []byte, rules *criteria.Set) (*Case, error) {
	archive := txtar.Parse([]byte(textdiff.Decode(raw)))
	c := &Case{Name: name, revision: "HEAD"}
	head, err := c.readFiles(archive.Files)
	if err != nil {
		return nil, err
	}
	var description []string
	for _, line := range textdiff.Lines(string(archive.Comment)) {
		kind, value, _ := strings.Cut(line, ":")
		switch strings.ToLower(strings.TrimSpace(kind)) {
		case "want":
			err = c.want(value, head, rules)
		case "clean":
			_, err = c.cite(value, rules)
		default:
			description = append(description, line)
		}
		if err != nil {
			return nil, fmt.Errorf("%q: %w", line, err)
		}
	}
	if len(c.Jobs) == 0 {
		return nil, errors.New("it has no want: or clean: line")
	}
	for i := range c.Labels {
		c.Labels[i].Note = strings.TrimSpace(strings.Join(description, "\n"))
	}
	return c, nil
}

// readFiles makes the case's commits, and returns the files that it changes.
func (c *Case) readFiles(files []txtar.File) (map[string]string, error) {
	base, head := map[string]string{}, map[string]string{}
	var message, history string
	for _, file := range files {
		switch side, path, _ := strings.Cut(file.Name, "/"); {
		case file.Name == "message":
			message = strings.TrimSpace(string(file.Data))
		case file.Name == "history":
			history = strings.TrimSpace(string(file.Data))
		case side == "base" && fs.ValidPath(path):
			base[path] = string(file.Data)
		case side == "head" && fs.ValidPath(path):
			head[path] = string(file.Data)
		default:
			return nil, fmt.Errorf("%q is not message, history, base/PATH or head/PATH", file.Name)
		}
	}
	if len(head) == 0 {
		return nil, errors.New("it has no head/ file, so it changes nothing")
	}
	for _, subject := range textdiff.Lines(cmp.Or(history, "Start the project")) {
		c.drafts = append(c.drafts, gitsrc.Draft{Message: subject})
	}
	c.drafts[0].Files = base
	c.drafts = append(c.drafts, gitsrc.Draft{Message: message, Files: head})
	return head, nil
}

// cite reads a list of rules, and has their jobs run.
func (c *Case) cite(list string, rules *criteria.Set) ([]string, error) {
	var ids []string
	for id := range strings.SplitSeq(list, ",") {
		rule, known := rules.Rule(id)
		if !known {
			return nil, fmt.Errorf("no job has the rule %q; for a repository's own, pass --rules .review/criteria", strings.TrimSpace(id))
		}
		if ids = append(ids, rule.ID); !slices.Contains(c.Jobs, rule.Job) {
			c.Jobs = append(c.Jobs, rule.Job)
		}
	}
	return ids, nil
}

// want reads "RULES | PATH | TEXT".
func (c *Case) want(value string, head map[string]string, rules *criteria.Set) error {
	list, place, placed := strings.Cut(value, "|")
	ids, err := c.cite(list, rules)
	if err != nil {
		return err
	}
	label := Label{Rules: ids}
	if rule, _ := rules.Rule(ids[0]); placed || rule.Job != criteria.Hygiene {
		file, text, _ := strings.Cut(place, "|")
		label.File, text = strings.TrimSpace(file), strings.TrimSpace(text)
		var lines []int
		for i, line := range textdiff.Lines(head[label.File]) {
			if text != "" && strings.Contains(line, text) {
				lines = append(lines, i+1)
			}
		}
		if len(lines) != 1 {
			return fmt.Errorf("%d lines of head/%s hold the text, not one", len(lines), label.File)
		}
		label.First, label.Last = lines[0], lines[0]
		if decl := outline.Parse(label.File, head[label.File]).At(lines[0]); decl != nil {
			label.First, label.Last = decl.DocStart, decl.End
		}
	}
	c.Labels = append(c.Labels, label)
	return nil
}
