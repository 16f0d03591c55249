package gitsrc

import (
	"slices"
	"strings"
)

// storedOpaque returns the paths among the unhashed files that a filter of the
// user's would encrypt or move to LFS. We run no filter, and the text on disk
// must neither be sent nor be compared with what git holds.
func (r *Repo) storedOpaque(pairs []pair) (map[string]bool, error) {
	var unhashed strings.Builder
	for _, p := range pairs {
		if p.new.ID == "" && p.new.Mode.IsFile() {
			unhashed.WriteString(p.new.Path + "\x00")
		}
	}
	if unhashed.Len() == 0 {
		return nil, nil
	}
	cmd := r.command("check-attr", "-z", "--stdin", "filter")
	cmd.Stdin = strings.NewReader(unhashed.String())
	out, err := r.output(cmd)
	if err != nil {
		return nil, err
	}
	pathsOf := map[string][]string{}
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) { // path, attribute, value
		if len(record) == 3 && isOpaqueFilter(record[2]) {
			pathsOf[record[2]] = append(pathsOf[record[2]], record[0])
		}
	}
	opaque := map[string]bool{}
	for filter, paths := range pathsOf {
		// An attribute alone does nothing, and so cannot hide a file.
		clean, err := r.Config("filter." + filter + ".clean")
		if err != nil {
			return nil, err
		}
		for _, file := range paths {
			opaque[file] = clean != ""
		}
	}
	return opaque, nil
}

// isOpaqueFilter knows Git LFS, git-crypt, transcrypt and the usual name for sops.
func isOpaqueFilter(name string) bool {
	return name == "lfs" || strings.Contains(name, "crypt") || strings.Contains(name, "sops")
}
