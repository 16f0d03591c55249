package gitsrc

import (
	"fmt"
	"strconv"
	"strings"
)

// rawFlags ask for names and blob ids alone. The rename limit is git's default,
// stated so that diff.renameLimit cannot change what counts as new.
var rawFlags = []string{"--raw", "-r", "-z", "--no-abbrev", "-M", "-l1000", "--ignore-submodules=none"}

// rawDiff is the files that differ. `diff-tree --stdin` heads each with the id
// of its commit.
type rawDiff struct {
	commit string
	pairs  []pair
}

// parseRaw reads the output of a diff with rawFlags. A working file that git
// has not hashed has a mode and no id.
func parseRaw(out string) ([]rawDiff, error) {
	var diffs []rawDiff
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	for out != "" {
		record := next()
		header, isFile := strings.CutPrefix(record, ":")
		if !isFile {
			diffs = append(diffs, rawDiff{commit: record})
			continue
		}
		fields := strings.Fields(header)
		if len(fields) != 5 {
			return nil, fmt.Errorf("unexpected line from git diff: %q", record)
		}
		oldPath := next()
		newPath := oldPath
		if fields[4][0] == 'R' {
			newPath = next()
		}
		before, oldOK := rawEntry(oldPath, fields[0], fields[2])
		after, newOK := rawEntry(newPath, fields[1], fields[3])
		if !oldOK || !newOK {
			return nil, fmt.Errorf("unexpected line from git diff: %q", record)
		}
		if len(diffs) == 0 {
			diffs = append(diffs, rawDiff{})
		}
		last := &diffs[len(diffs)-1]
		last.pairs = append(last.pairs, pair{before, after, fields[4] == "U"})
	}
	return diffs, nil
}

func rawEntry(file, octal, id string) (Entry, bool) {
	mode, err := strconv.ParseUint(octal, 8, 32)
	if strings.Trim(id, "0") == "" {
		id = ""
	}
	return Entry{file, Mode(mode), id}, err == nil && file != ""
}

// diff runs one of git's diff commands over the paths, or over everything.
func (r *Repo) diff(command []string, paths []string) ([]pair, error) {
	out, err := r.withPaths(append(append([]string{command[0]}, rawFlags...), command[1:]...), paths)
	if err != nil {
		return nil, err
	}
	diffs, err := parseRaw(out)
	if len(diffs) == 0 {
		return nil, err
	}
	return diffs[0].pairs, nil
}

// withPaths runs git where the user is, if there are paths to read from there.
func (r *Repo) withPaths(args, paths []string) (string, error) {
	cmd := r.command(append(append(args, "--"), paths...)...)
	if len(paths) > 0 {
		cmd.Dir = r.dir
	}
	return r.output(cmd)
}

// diffCommits compares each commit with its parent, in one process. Commits
// that change nothing, and merges, are missing from the result.
func (r *Repo) diffCommits(ids []string, flags ...string) (map[string][]pair, error) {
	cmd := r.command(append(append([]string{"diff-tree", "--stdin", "--root"}, rawFlags...), flags...)...)
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	out, err := r.output(cmd)
	if err != nil {
		return nil, err
	}
	diffs, err := parseRaw(out)
	byCommit := make(map[string][]pair, len(diffs))
	for _, diff := range diffs {
		byCommit[diff.commit] = diff.pairs
	}
	return byCommit, err
}

// treeish names a tree for git, which knows the empty one only by its id.
func (r *Repo) treeish(tree *Tree) string {
	switch {
	case tree.Stored != "":
		return tree.Stored
	case r.sha256:
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}
