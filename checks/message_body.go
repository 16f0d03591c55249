package checks

import (
	"fmt"
	"slices"

	"review/criteria"
	"review/gitsrc"
	"review/report"
)

var (
	// Up to here, a subject can say it all.
	unexplainedLines = &Threshold{Name: "lines", Default: 50, HigherIsLooser: true}
	// At 0.75, the rule fired on over a tenth of 300 commits in a row in one
	// repository that mixes both habits.
	bodyShare = &Threshold{Name: "share", Default: 0.8, HigherIsLooser: true}
)

var messageNoBody = &Check{
	Rule: criteria.Rule{
		ID: "message-no-body", Severity: criteria.Note,
		Summary: "A large change has a subject and nothing more.",
		Detail: "The diff shows what changed, and only the body can say why. Trailers are not a body, and lock and generated files do not count. " +
			"Repositories whose recent commits often have no body are spared.",
	},
	OfMessage:  true,
	Thresholds: []*Threshold{unexplainedLines, bodyShare},
	Run: func(in *Input) []report.Finding {
		lines := 0
		for _, file := range in.Files {
			added, removed := file.Counts()
			lines += added + removed
		}
		if in.Message.Body != "" || float64(lines) <= in.Threshold(unexplainedLines) || !writesBodies(in) {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("%d lines change and the message has no body", lines),
			Fix:     "Add a paragraph that says why.",
		}}
	},
}

func writesBodies(in *Input) bool {
	const fewestForAHabit = 5
	recent := in.RecentMessages(habitCommits)
	// Small commits need no body anywhere. History knows files and not lines, so
	// a commit of several files stands for a large one.
	large := slices.DeleteFunc(slices.Clone(recent), func(commit *gitsrc.Past) bool { return len(commit.Files) == 1 })
	if len(large) >= 2*fewestForAHabit {
		recent = large
	}
	usual := func(commits []*gitsrc.Past) bool {
		return shareOf(commits, func(commit *gitsrc.Past) bool { return commit.HasBody }) >= in.Threshold(bodyShare)
	}
	// The last few count apart, so that a run of bare subjects is not told off one by one.
	return len(recent) < fewestForAHabit || usual(recent) && usual(recent[:min(len(recent), 2*fewestForAHabit)])
}

var (
	// About a screenful.
	longBodyWords = &Threshold{Name: "words", Default: 150, HigherIsLooser: true}
	// One long body in twenty makes them a custom.
	longBodyShare = &Threshold{Name: "share", Default: 0.05}
)

var messageLongBody = &Check{
	Rule: criteria.Rule{
		ID: "message-long-body", Severity: criteria.Note,
		Summary: "The body is far longer than this repository's usually are.",
		Detail: "A body that retells the diff buries the reason for it. Pasted output and trailers are not counted. " +
			"Repositories where long bodies are usual are spared.",
	},
	OfMessage:  true,
	Thresholds: []*Threshold{longBodyWords, longBodyShare},
	Run: func(in *Input) []report.Finding {
		words, limit := in.Message.BodyWords(), int(in.Threshold(longBodyWords))
		isLong := func(commit *gitsrc.Past) bool { return commit.BodyWords > limit }
		if words <= limit || shareOf(in.RecentMessages(habitCommits), isLong) >= in.Threshold(longBodyShare) {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the body has %d words, where more than %d is rare in this repository", words, limit),
			Fix:     "Keep the reasons, and leave what the diff shows to the diff.",
		}}
	},
}
