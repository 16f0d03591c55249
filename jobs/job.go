// Package jobs asks a model narrow questions about a change.
//
// Each job turns the change into items: the smallest things that it can judge,
// each with bounded evidence. Answers are cached by item, and only the items
// that miss are packed into requests. A packet's findings are verified as soon
// as they arrive, so a review is two round trips deep.
package jobs

import (
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/jobs/evidence"
)

// job is one kind of question. Its rules are in criteria/NAME.md.
type job struct {
	name string
	// items returns what there is to judge, the most valuable first.
	items func(source *evidence.Source, rules *criteria.Set) ([]*item, error)
	// entangled says that a finding may rest on code beyond its item, so that
	// verifying must see the whole packet, and --deep is of use.
	entangled bool
	// onBehaviour says that findings are about what code does, so that they rest
	// on the declarations that they name.
	onBehaviour bool
}

// all lists the jobs in the order in which they get the budget.
func all() []job {
	return []job{
		{name: criteria.Defects, items: defectItems, entangled: true, onBehaviour: true},
		{name: criteria.Tests, items: testItems, onBehaviour: true},
		{name: criteria.Duplication, items: duplicationItems},
		{name: criteria.Claims, items: claimItems, onBehaviour: true},
		{name: criteria.Hygiene, items: hygieneItems},
		{name: criteria.Namer, items: nameItems},
	}
}

// Reads reports whether a job ever judges the file at a path.
func Reads(name, file string, rules *criteria.Set) bool {
	if name == criteria.Defects {
		return mayHoldDefects(file, "", rules.Of(name)) || evidence.IsManual(file)
	}
	return name != criteria.Hygiene && outline.CanParse(file) && !outline.IsFixture(file) && !evidence.Withheld(file)
}

// item is one thing to judge. Findings must quote its own lines.
type item struct {
	evidence.Excerpt

	context []evidence.Excerpt
	// message is set if the item is a commit message.
	message *gitsrc.Message

	// The rest is filled in by the run.

	// rules are the job's criteria for the item's path.
	rules       *criteria.Set
	onBehaviour bool
	// digest covers all that the answer depends on, besides who gives it.
	digest string
	// reopened holds, by identity, what has changed under its earlier records.
	reopened map[string]string
	record   record
	// left says why the item was not read, if a limit is to blame.
	left error
}

// outlined returns the changed files that were parsed and are not fixtures,
// which are often wrong on purpose.
func outlined(source *evidence.Source) []*index.File {
	var files []*index.File
	for _, file := range source.Files {
		if file.Outline.Parsed() && !outline.IsFixture(file.Path) {
			files = append(files, file)
		}
	}
	return files
}

// chosenNames returns a file's new declarations, less tests and the functions
// whose names a language or framework dictates.
func chosenNames(file *index.File) []*outline.Decl {
	var decls []*outline.Decl
	for _, decl := range file.Declared {
		if !decl.Testing && !outline.IsTest(file.Path) && (!decl.Implicit || !decl.IsFunc()) {
			decls = append(decls, decl)
		}
	}
	return decls
}
