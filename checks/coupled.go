package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/report"
)

var (
	// Of the commits that touch either file, the share that touch both.
	minJaccard = &Threshold{Name: "jaccard", Default: 0.7, HigherIsLooser: true}
	// Fewer is one piece of work, and no habit.
	minShared = &Threshold{Name: "commits", Default: 5, HigherIsLooser: true}
)

var historyCoupledFile = &Check{
	Rule: criteria.Rule{
		ID: "history-coupled-file", Severity: criteria.Consider,
		Summary: "A file changes without the one that nearly always changes with it.",
		Detail: "Two files that move together often state one thing twice, so the other may have been forgotten. " +
			"It is measured over the 1,000 commits before the change, and names three partners at most. " +
			"Commits of over 100 files, pairs that meet only in commits of over 20, partners that are gone or that the last four edits left alone, manifests with their lock files or with their version unchanged, " +
			"a test that changes without its code, a translation, and a commit that git or an update bot described are spared.",
	},
	Thresholds: []*Threshold{minJaccard, minShared},
	Run: func(in *Input) []report.Finding {
		const mostPairs = 3
		if len(in.Parts) == 1 && in.Parts[0].Message.Subject != "" && in.Parts[0].Message.Automatic() {
			return nil // a fixup or a revert is a part of another commit
		}
		var findings []report.Finding
		for _, pair := range coupledPairs(in) {
			named := slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Distinct == pair.partner })
			if len(findings) < mostPairs && !named && !pair.isIdle() && !pair.hasLapsed(in.History()) && !pair.meetsOnlyInCrowds(in.History()) && isLeftAlone(in, pair.partner) {
				findings = append(findings, report.Finding{
					File: pair.file, Distinct: pair.partner,
					Message: fmt.Sprintf("%s is unchanged, but changed with this file in %d of the %d commits that touched either", pair.partner, pair.shared, pair.either),
					Fix:     fmt.Sprintf("See whether %s needs the same change.", pair.partner),
				})
			}
		}
		return findings
	},
}

type coupling struct {
	file, partner  string
	shared, either int
}

// coupledPairs returns the partners of the edited files, the closest first.
func coupledPairs(in *Input) []coupling {
	partners := map[string]map[string]int{}
	for _, file := range in.Files {
		if !file.Created() && !file.Deleted() && len(file.Hunks) > 0 && !keepsItsVersion(file) {
			partners[file.Old.Path] = map[string]int{}
		}
	}
	if len(partners) == 0 || len(in.Change.Change.Files) > gitsrc.SweepFiles {
		return nil
	}
	commits := map[string]int{}
	for _, commit := range in.History() {
		for _, file := range commit.Files {
			commits[file]++
			for i, shared := 0, partners[file]; shared != nil && i < len(commit.Files); i++ {
				shared[commit.Files[i]]++
			}
		}
	}
	var pairs []coupling
	for _, file := range in.Files {
		for partner, shared := range partners[file.Old.Path] {
			either := commits[file.Old.Path] + commits[partner] - shared
			if float64(shared) >= in.Threshold(minShared) && float64(shared)/float64(either) >= in.Threshold(minJaccard) {
				pairs = append(pairs, coupling{file.Path, partner, shared, either})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b coupling) int {
		return cmp.Or(b.shared*a.either-a.shared*b.either, b.shared-a.shared, strings.Compare(a.file, b.file), strings.Compare(a.partner, b.partner))
	})
	return pairs
}

// isIdle reports whether the file can be expected to change alone, however
// seldom it has: a test needs nothing of the code that it tests, translations
// follow at their own pace, and manifests move together only because updates
// rewrite them.
func (c coupling) isIdle() bool {
	return outline.IsTest(c.file) && !outline.IsTest(c.partner) && outline.Language(c.partner) != "" ||
		listsDependencies(c.file) && listsDependencies(c.partner) || isTranslation(c.file) || outline.IsLocalised(c.file) && isTranslation(c.partner)
}

// keepsItsVersion reports whether a manifest changes for another reason than a
// release, which is what ties it to the other files that state the version.
func keepsItsVersion(file *index.File) bool {
	if !listsDependencies(file.Path) || !strings.Contains(file.New.Text, "version") {
		return false
	}
	for _, text := range file.AddedLines() {
		if hasWord(text, " version ") {
			return false
		}
	}
	return true
}

// isTranslation goes by the codes of languages that are no English word or file type.
func isTranslation(file string) bool {
	return (outline.Language(file) == "" || outline.IsLocalised(file) || hasWord(path.Dir(file), " lang ")) &&
		hasWord(file, " ar bg cs da de el es eu fa fi fr gl he hu ja kk ko nb nl pl pt ro ru sk sv th tr uk vi zh ")
}

// hasLapsed reports whether the file's last few commits all left the partner
// alone. The ratio takes far longer to notice that a habit has ended.
func (c coupling) hasLapsed(history []*gitsrc.Past) bool {
	const lapsedAfter = 4
	alone := 0
	for _, commit := range history {
		if slices.Contains(commit.Files, c.file) {
			if slices.Contains(commit.Files, c.partner) {
				break
			}
			alone++
		}
	}
	return alone >= lapsedAfter
}

// meetsOnlyInCrowds reports whether every commit that the two share is a wide
// one. Those tie any two files that seldom change.
func (c coupling) meetsOnlyInCrowds(history []*gitsrc.Past) bool {
	const crowd = 20
	return !slices.ContainsFunc(history, func(commit *gitsrc.Past) bool {
		return len(commit.Files) <= crowd && slices.Contains(commit.Files, c.file) && slices.Contains(commit.Files, c.partner)
	})
}

// isLeftAlone asks the trees, as the change may be cut down to some paths.
func isLeftAlone(in *Input, file string) bool {
	before, beforeErr := in.Old.Entry(file)
	after, afterErr := in.New.Entry(file)
	return beforeErr == nil && afterErr == nil && after.Mode != gitsrc.Absent && before == after
}

// listsDependencies reports whether a file is a manifest or a lock file.
func listsDependencies(file string) bool {
	const manifests = " go.mod go.work package.json cargo.toml pyproject.toml pipfile gemfile composer.json pom.xml build.gradle " +
		"build.gradle.kts pubspec.yaml mix.exs package.swift package.resolved podfile flake.nix deno.json modules.txt "
	name := strings.ToLower(path.Base(file))
	return isListed(manifests, name) || strings.Contains(file, "requirements") && isListed(" .txt .in ", path.Ext(name)) ||
		strings.HasSuffix(name, ".sum") || outline.Language(name) == "" && (strings.Contains(name, ".lock") || strings.Contains(name, "-lock."))
}
