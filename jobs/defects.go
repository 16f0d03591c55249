package jobs

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/jobs/evidence"
)

// Bytes of context for one item. Callers get more when what they rely on has
// changed, and a test gets little, as the tests job reads it with its callees.
const (
	usedBytes           = 3500
	usedByTestBytes     = 800
	contractCallerBytes = 5000
	listBytes           = 2500
	leftoverBytes       = 1500
)

// defectItems makes an item of each changed function, and of each run of
// changes outside one. The documents that change with them come last.
func defectItems(source *evidence.Source, rules *criteria.Set) ([]*item, error) {
	files := slices.DeleteFunc(slices.Clone(source.Files), func(file *index.File) bool { return !mayHoldDefects(file.Path, file.New.Text, rules) })
	slices.SortStableFunc(files, func(a, b *index.File) int { return stakes(b.Path) - stakes(a.Path) })
	byFile := make([][]*item, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			byFile[i] = editItems(source, file)
			return nil
		})
	}
	_ = group.Wait() // none fails
	items := slices.Concat(byFile...)
	showPredecessors(source, files, items)
	showCounterparts(items)
	return append(items, documentItems(source, rules, items)...), nil
}

func editItems(source *evidence.Source, file *index.File) (items []*item) {
	for _, edit := range source.Edits(file) {
		used, calling := usedBytes, evidence.CallerBytes
		if outline.IsTest(file.Path) {
			used = usedByTestBytes
		}
		if altersContract(edit) {
			calling = contractCallerBytes
		}
		affected := slices.Concat(
			evidence.Within(calling, source.Callers(edit)),
			evidence.Within(listBytes, source.Lists(edit)),
			evidence.Within(leftoverBytes, source.Leftovers(edit)),
		)
		switch {
		case !file.Deleted():
			items = append(items, &item{Excerpt: edit.Excerpt, context: append(source.Used(edit, used), affected...)})
		case len(affected) > 0:
			items = append(items, &item{Excerpt: edit.Excerpt, context: affected})
		}
	}
	return items
}

// mayHoldDefects admits source, scripts and configuration under any name, and
// prose or data only where a rule asks for it.
func mayHoldDefects(file, text string, rules *criteria.Set) bool {
	switch {
	case evidence.Withheld(file):
		return false
	case outline.Language(file) != "":
		return true
	case slices.ContainsFunc(rules.Rules, func(rule criteria.Rule) bool { return gitsrc.MatchAny(rule.Paths, file) }):
		return true
	}
	return !outline.IsFixture(file) && (outline.IsScript(file, text) || !isProseOrData(file))
}

func isProseOrData(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".org", ".tex", ".1", ".po", ".pot", ".xlf", ".csv", ".tsv", ".jsonl", ".ndjson", ".svg", ".log", ".patch", ".diff", ".golden", ".ipynb":
		return true
	}
	return outline.IsProse(file) || slices.Contains([]string{"license", "licence", "copying", "notice", "readme", "authors", "contributors", "changelog", "changes", "news"}, name)
}

// stakes orders files for the budget: product code, configuration, tests, fixtures.
func stakes(file string) int {
	switch {
	case outline.IsFixture(file):
		return 0
	case outline.IsTest(file):
		return 1
	case outline.Language(file) == "":
		return 2
	}
	return 3
}

// altersContract reports whether an edit changes what callers see: a signature,
// a value, or how a function ends.
func altersContract(edit evidence.Edit) bool {
	return edit.Function == nil || slices.ContainsFunc(edit.Lines, func(line evidence.Line) bool {
		return line.Changed() && (line.Number == edit.Function.Line || evidence.Exits(line.Text))
	})
}
