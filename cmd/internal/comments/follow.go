package comments

import (
	"strings"

	"review/gitsrc"
	"review/textdiff"
)

// State says what has become of the code that a comment is about.
type State string

// The states of a comment's place.
const (
	Current  State = "current"
	Moved    State = "moved"
	Outdated State = "outdated"
)

// Place is where a comment belongs now. It is derived at each read.
type Place struct {
	State State  `json:"state"`
	File  string `json:"file"` // as the change names it
	Side  Side   `json:"side"`
	// Line and EndLine are 0 for the whole file. For an outdated comment both
	// are the line nearest to what it was about, or 0 if the file is gone.
	Line    int `json:"line"`
	EndLine int `json:"end_line"`
}

// follower places anchors in one change. Anchors in the same version of a file
// share the work of tracing it.
type follower struct {
	change *gitsrc.Change
	texts  map[string]string // by blob id
	traces map[Anchor]trace
}

// trace is how a file went from the version commented on to the present one.
type trace struct {
	now   *gitsrc.Side // nil if it is gone
	name  string
	hunks []textdiff.Hunk
}

func (f *follower) place(at Anchor) (Place, error) {
	origin := Anchor{File: at.File, Side: at.Side, Blob: at.Blob}
	traced, known := f.traces[origin]
	if !known {
		var err error
		if traced, err = f.trace(origin); err != nil {
			return Place{}, err
		}
		f.traces[origin] = traced
	}
	place := Place{State: Outdated, File: traced.name, Side: at.Side}
	if traced.now == nil {
		return place, nil
	}
	found := true
	if at.Line > 0 {
		place.Line, place.EndLine, found = followLines(at, traced.hunks, traced.now.Lines)
	}
	if found {
		place.State = Moved
		if asInJSON(traced.now.Path) == at.File && place.Line == at.Line && place.EndLine == at.EndLine {
			place.State = Current
		}
	}
	return place, nil
}

func (f *follower) trace(origin Anchor) (trace, error) {
	traced := trace{name: origin.File}
	for _, file := range f.change.Files {
		// The old side is known by the file's new name, and a rename that git
		// has seen needs no search.
		if file.Old.Path == origin.File && (origin.Side == Old || ChangedFile(f.change, origin.File) == nil) {
			traced.name = file.Path
		}
	}
	var err error
	if traced.now, err = version(f.change, origin.Side, traced.name); err != nil {
		return traced, err
	}
	if traced.now == nil {
		if file := f.successor(origin); file != nil {
			traced.now, traced.name = origin.Side.Of(file), file.Path
		}
	}
	if traced.now != nil && traced.now.ID != origin.Blob {
		traced.hunks = textdiff.Diff(textdiff.Lines(f.texts[origin.Blob]), traced.now.Lines)
	}
	return traced, nil
}

// successor finds a rename that the change does not show: of a file that the
// branch itself added, or one made on the trunk before a rebase. As in git, the
// two files must share half their lines.
func (f *follower) successor(origin Anchor) (best *gitsrc.File) {
	lines := textdiff.Lines(f.texts[origin.Blob])
	had := make(map[string]bool, len(lines))
	for _, line := range lines {
		had[line] = true
	}
	bestShare, tied := 0.5, false
	for _, file := range f.change.Files {
		side := origin.Side.Of(file)
		share := 0.0
		if side.ID == origin.Blob && side.ID != "" {
			share = 2 // the very same content beats any likeness
		} else if len(side.Lines) < 2*len(lines) && len(lines) < 2*len(side.Lines) {
			share = float64(countShared(side.Lines, had)) / float64(max(len(lines), len(side.Lines)))
		}
		if share > bestShare {
			best, bestShare, tied = file, share, false
		} else if share == bestShare {
			tied = true
		}
	}
	if tied {
		return nil
	}
	return best
}

func countShared(lines []string, with map[string]bool) (count int) {
	for _, line := range lines {
		if with[line] {
			count++
		}
	}
	return count
}

// followLines maps a range through the hunks, or else finds its snippet. If
// neither works, it returns the nearest line.
func followLines(at Anchor, hunks []textdiff.Hunk, lines []string) (first, last int, found bool) {
	first, found = textdiff.MapLine(hunks, at.Line)
	last = first
	for line := at.Line + 1; line <= at.EndLine; line++ {
		var kept bool
		last, kept = textdiff.MapLine(hunks, line)
		found = found && kept
	}
	if found {
		return first, last, true
	}
	// A match that the hunks do not touch was there all along: it is the
	// snippet's twin, not the code that was commented on.
	matches, extent := textdiff.Find(lines, strings.Split(at.Snippet, "\n")), at.EndLine-at.Line
	if len(matches) == 1 && textdiff.Touches(hunks, matches[0], matches[0]+extent) {
		return matches[0], matches[0] + extent, true
	}
	nearest := min(last, len(lines))
	return nearest, nearest, false
}
