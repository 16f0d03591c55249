package jobs

import (
	"fmt"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/jobs/evidence"
)

const (
	recentSubjects  = 10
	maxSubjectBytes = 100
	maxMessageBytes = 8000
	maxListedFiles  = 60
	maxListedDecls  = 12
)

// hygieneItems makes an item of each message that its author wrote.
func hygieneItems(source *evidence.Source, _ *criteria.Set) ([]*item, error) {
	parts := slices.DeleteFunc(slices.Clone(source.Parts), func(part *index.Change) bool {
		return part.Message == nil || part.Message.Automatic() || len(part.Change.Files) == 0
	})
	if len(parts) == 0 {
		return nil, nil
	}
	subjects, err := subjectsBefore(source.Repo, source.Base)
	if err != nil {
		return nil, err
	}
	var items []*item
	for _, part := range parts {
		it := &item{Excerpt: evidence.List("commit message", []string{part.Message.Text()}).Marked(), message: part.Message}
		it.Lines = evidence.Head(it.Lines, maxMessageBytes)
		it.context = []evidence.Excerpt{evidence.List("what it changes", summaryOf(part))}
		if len(subjects) > 0 {
			it.context = append(it.context, evidence.List("recent subjects", subjects))
		}
		items = append(items, it)
	}
	return items, nil
}

func subjectsBefore(repo *gitsrc.Repo, base string) ([]string, error) {
	if base == "" {
		return nil, nil
	}
	// Twice as many are read, as some are git's or a bot's.
	ids, err := repo.RevList(fmt.Sprint("--max-count=", 2*recentSubjects), base)
	if err != nil {
		return nil, err
	}
	var subjects []string
	for _, id := range ids {
		commit, err := repo.Commit(id)
		if err != nil {
			return nil, err
		}
		if !commit.Message.Automatic() && len(subjects) < recentSubjects {
			subjects = append(subjects, evidence.Head(evidence.List("", []string{commit.Message.Subject}).Lines, maxSubjectBytes)[0].Text)
		}
	}
	return subjects, nil
}

func summaryOf(part *index.Change) []string {
	var lines []string
	for i, file := range part.Change.Files {
		if i == maxListedFiles {
			return append(lines, fmt.Sprintf("and %d more files, not listed", len(part.Change.Files)-i))
		}
		line := file.Path + ": " + extent(file)
		if described := part.File(file.Path); described != nil {
			edited := slices.DeleteFunc(slices.Clone(described.Touched), func(decl *outline.Decl) bool { return slices.Contains(described.Declared, decl) })
			line += listDecls("adds", described.Declared) + listDecls("edits", edited) + listDecls("removes", described.Removed)
		}
		lines = append(lines, line)
	}
	return lines
}

// extent is rough on purpose: a small fix should not reopen the message.
func extent(file *gitsrc.File) string {
	added, removed := file.Counts()
	size := "hundreds of lines"
	switch {
	case added+removed < 20:
		size = "a few lines"
	case added+removed < 200:
		size = "tens of lines"
	}
	switch {
	case file.Created():
		return "new, " + size
	case file.Deleted():
		return "deleted"
	case file.Old.Path != file.Path:
		return "was " + file.Old.Path
	}
	return size
}

func listDecls(verb string, decls []*outline.Decl) string {
	if len(decls) == 0 {
		return ""
	}
	var symbols []string
	for _, decl := range decls[:min(len(decls), maxListedDecls)] {
		symbols = append(symbols, decl.Symbol())
	}
	if len(decls) > maxListedDecls {
		symbols = append(symbols, "and more")
	}
	return "; " + verb + " " + strings.Join(symbols, ", ")
}
