package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"

	"review/cache"
	"review/gitsrc"
	"review/report"
	"review/textdiff/secret"
)

// Dismissed is every dismissal of one rule.
type Dismissed struct {
	Rule   string  `json:"rule"`
	Count  int     `json:"count"`
	Places []Place `json:"places"`
}

// Place is where a dismissal stands, and why.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Dismissals returns the dismissals in the working tree, or at HEAD of a bare
// repository, with the most dismissed rule first.
func Dismissals(ctx context.Context, dir string, observer Observer) ([]Dismissed, error) {
	repo, err := gitsrc.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	spec := gitsrc.Spec{Worktree: true}
	if repo.Root == "" {
		spec = gitsrc.Spec{Revision: "HEAD"}
	}
	change, err := repo.Resolve(spec)
	if err != nil {
		return nil, err
	}
	library := NewLibrary(repo, cache.Open(CacheDir(repo)), observer)
	defer library.Save()
	tree := library.Index(change.New)
	places := map[string][]Place{}
	// The index knows words, and the marker is two, in whichever case.
	files := slices.Concat(tree.Mentioning("review"), tree.Mentioning("Review"), tree.Mentioning("REVIEW"))
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		for _, d := range report.Dismissals(file, tree.Lines(file), tree.Outline(file)) {
			rule := strings.ToLower(d.Rule)
			places[rule] = append(places[rule], Place{file, d.Line, secret.Redact(d.Reason)})
		}
	}
	all := []Dismissed{}
	for _, rule := range slices.Sorted(maps.Keys(places)) {
		all = append(all, Dismissed{rule, len(places[rule]), places[rule]})
	}
	slices.SortStableFunc(all, func(a, b Dismissed) int { return b.Count - a.Count })
	return all, library.Err()
}
