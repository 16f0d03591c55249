package gitsrc

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Detached stands for the branch when HEAD is on none.
const Detached = "HEAD"

// Branch is a local or remote-tracking branch.
type Branch struct {
	Name string // as people write it: "main", "origin/main"
	Ref  string // in full, so that a tag of the same name cannot stand in
}

// Branches lists a repository's branches.
type Branches struct {
	Current string   // the one checked out, which may have no commit yet
	All     []Branch // the latest committed first
	trunks  []string // the names that the trunk may have, likeliest first
}

// Branches reads the local and remote-tracking branches.
func (r *Repo) Branches() (Branches, error) {
	out, err := r.git("for-each-ref", "--sort=-committerdate", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
	if err != nil {
		return Branches{}, err
	}
	branches := Branches{Current: Detached}
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if target == "" {
			branches.All = append(branches.All, Branch{Name: shortName(ref), Ref: ref})
		} else if remote, ok := strings.CutSuffix(ref, "HEAD"); ok {
			branches.trunks = append(branches.trunks, strings.TrimPrefix(target, remote))
		}
	}
	branches.trunks = append(branches.trunks, "main", "master", "trunk", "develop")
	if ref, detached := r.git("symbolic-ref", "--quiet", "HEAD"); detached == nil {
		branches.Current = shortName(strings.TrimSuffix(ref, "\n"))
	}
	return branches, nil
}

// Rename is a name that a local branch had until some second.
type Rename struct {
	Was, Now string
	Until    time.Time
}

// Renames returns those that the branches' reflogs still record, oldest first.
func (r *Repo) Renames() (renames []Rename, err error) {
	out, err := r.git("log", "--walk-reflogs", "--glob=refs/heads", "--no-show-signature", "--date=unix", "--format=%gD %gs",
		"--basic-regexp", "--grep-reflog=^Branch: ", "--")
	copied := map[string]bool{} // the older entries of a copy are its original's
	for line := range strings.Lines(out) {
		entry, said, _ := strings.Cut(line, "} Branch: ")
		ref, second, _ := strings.Cut(entry, "@{")
		copied[ref] = copied[ref] || strings.HasPrefix(said, "copied ")
		if names, renamed := strings.CutPrefix(said, "renamed "); renamed && !copied[ref] {
			was, _, _ := strings.Cut(names, " ")
			until, _ := strconv.ParseInt(second, 10, 64) // git wrote it
			renames = append(renames, Rename{shortName(was), shortName(ref), time.Unix(until, 0)})
		}
	}
	slices.SortStableFunc(renames, func(a, b Rename) int { return a.Until.Compare(b.Until) })
	return renames, err
}

func shortName(ref string) string {
	if name, local := strings.CutPrefix(ref, "refs/heads/"); local {
		return name
	}
	return strings.TrimPrefix(ref, "refs/remotes/")
}

// Ref returns the full name of a branch, and whether there is such a branch.
func (b Branches) Ref(name string) (string, bool) {
	for _, ref := range []string{"refs/heads/" + name, "refs/remotes/" + name} {
		if slices.ContainsFunc(b.All, func(branch Branch) bool { return branch.Ref == ref }) {
			return ref, true
		}
	}
	return name, false
}

// Trunk returns the branch that ref was most likely cut from, and how many
// commits ref has beyond it. Of the trunk's local and remote copies it takes
// the nearest, as any of them may be stale. The name is "" if there is none.
func (r *Repo) Trunk(branches Branches, ref string) (name string, ahead int, err error) {
	for _, trunk := range branches.trunks {
		copies := slices.DeleteFunc(slices.Clone(branches.All), func(b Branch) bool { return !b.copyOf(trunk) })
		slices.SortFunc(copies, func(a, b Branch) int { return strings.Compare(a.Ref, b.Ref) })
		for _, branch := range copies {
			if branch.Ref == ref {
				continue
			}
			out, err := r.git("rev-list", "--count", branch.Ref+".."+ref, "--")
			if err != nil {
				return "", 0, err
			}
			if count, _ := strconv.Atoi(strings.TrimSpace(out)); name == "" || count < ahead {
				name, ahead = branch.Name, count
			}
		}
		if len(copies) > 0 {
			break
		}
	}
	return name, ahead, nil
}

func (b Branch) copyOf(name string) bool {
	_, onRemote, _ := strings.Cut(b.Name, "/")
	return b.Ref == "refs/heads/"+name || strings.HasPrefix(b.Ref, "refs/remotes/") && onRemote == name
}
