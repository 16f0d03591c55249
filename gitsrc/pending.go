package gitsrc

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"review/textdiff"
)

// allowForAmend returns the span to review and the span that the message
// describes, for a commit that is being made. Git does not tell a hook about
// --amend, but passes on the amended commit's author date. That is proof unless
// the date is the present or a script has fixed the dates.
func (r *Repo) allowForAmend(staged span, message *Message) (reviewed, described span, err error) {
	head, date := staged.base, os.Getenv("GIT_AUTHOR_DATE")
	sameDate := strings.TrimPrefix(date, "@") == head.AuthorDate
	if head.ID == "" || date == "" || !sameDate && message.Subject != head.Message.Subject {
		return staged, staged, nil
	}
	parent, err := r.firstParent(head)
	if err != nil || len(head.Parents) > 1 { // the edge of a shallow clone, or a merge
		message.Doubtful = true
		return staged, staged, r.ctx.Err()
	}
	seconds, _, _ := strings.Cut(head.AuthorDate, " ")
	authored, _ := strconv.ParseInt(seconds, 10, 64) // a malformed date reads as long ago
	amended := span{base: parent, amends: true}
	if sameDate && time.Now().Unix()-authored > 2 && os.Getenv("GIT_COMMITTER_DATE") == "" {
		return amended, amended, nil
	}
	message.Doubtful = true
	return staged, amended, nil
}

// mergeHeads returns the commits being merged into uncommitted work.
func (r *Repo) mergeHeads(ends span) []string {
	if ends.tip.ID != "" {
		return nil
	}
	ids, _ := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD")) // it exists only during a merge
	return strings.Fields(string(ids))
}

// differingFromBoth narrows a merge in progress to what its author wrote. Each
// file's old side becomes the new one without the edits that neither parent has.
func (r *Repo) differingFromBoth(pairs []pair, otherParent string) ([]pair, error) {
	commit, err := r.Commit(otherParent)
	if err != nil {
		return nil, err
	}
	other := r.Tree(commit.Tree)
	var kept []pair
	for _, p := range pairs {
		entry, err := other.Entry(p.path())
		if err != nil {
			return nil, err
		}
		if entry.ID == p.new.ID && !p.unmerged {
			continue
		}
		ours, theirs, merged := Side{Entry: p.old}, Side{Entry: entry}, Side{Entry: p.new}
		for _, side := range []*Side{&ours, &theirs, &merged} {
			if _, err := r.fill(side); err != nil {
				return nil, err
			}
		}
		if theirs.Text != "" && merged.Text != "" {
			text := withoutOwnEdits(ours, theirs, merged)
			if text == merged.Text {
				continue
			}
			p.old = Entry{p.old.Path, p.new.Mode, r.remember([]byte(text), len(text))}
		}
		kept = append(kept, p)
	}
	return kept, nil
}

func withoutOwnEdits(ours, theirs, merged Side) string {
	fromTheirs := File{Old: theirs, New: merged, Hunks: textdiff.Diff(theirs.Lines, merged.Lines)}
	var lines []string
	next, rivals := 1, fromTheirs.Hunks
	for _, hunk := range textdiff.Diff(ours.Lines, merged.Lines) {
		for len(rivals) > 0 && rivals[0].NewEnd() < hunk.NewStart {
			rivals = rivals[1:]
		}
		lines = append(lines, merged.Lines[next-1:hunk.NewStart-1]...)
		lines = append(lines, lostByBoth(ours, theirs, hunk, rivals)...)
		for next = hunk.NewStart; next < hunk.NewEnd(); next++ {
			if !fromTheirs.Adds(next) {
				lines = append(lines, merged.Line(next))
			}
		}
	}
	return strings.Join(append(lines, merged.Lines[next-1:]...), "\n") + "\n"
}

// lostByBoth returns the lines that a merge drops from both sides in one place. The
// hunk is from our side, and the rivals are from theirs, from that place on.
func lostByBoth(ours, theirs Side, hunk textdiff.Hunk, rivals []textdiff.Hunk) []string {
	lost, lostFromTheirs := slices.Clone(ours.Lines[hunk.OldStart-1:hunk.OldEnd()-1]), map[string]bool{}
	isShared := func(line string) bool { return lostFromTheirs[line] }
	for _, rival := range rivals {
		if rival.NewStart > hunk.NewEnd() {
			break
		}
		replaced := theirs.Lines[rival.OldStart-1 : rival.OldEnd()-1]
		for _, line := range replaced {
			lostFromTheirs[line] = true
		}
		if rival.NewStart != hunk.NewStart || rival.NewCount != hunk.NewCount || len(lost) == 0 || len(replaced) == 0 {
			continue
		}
		if slices.ContainsFunc(lost, isShared) {
			return lost
		}
		return append(lost, replaced...) // a conflict that was settled for neither
	}
	return slices.DeleteFunc(lost, func(line string) bool { return !isShared(line) })
}
