package textdiff

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Hunk replaces OldCount lines at OldStart with NewCount lines at NewStart.
// Lines count from 1. Where a count is 0, the start is the line that follows.
type Hunk struct {
	OldStart, OldCount int
	NewStart, NewCount int
}

// OldEnd is the first old line after the hunk.
func (h Hunk) OldEnd() int { return h.OldStart + h.OldCount }

// NewEnd is the first new line after the hunk.
func (h Hunk) NewEnd() int { return h.NewStart + h.NewCount }

// maxAnchorDepth keeps the work linear. Real edits need two or three levels.
const maxAnchorDepth = 8

// Diff returns the hunks, without context, that turn before into after. It
// anchors on lines that occur once on each side, and searches between anchors
// to a bounded depth, so a hard input gets coarser hunks but never wrong ones.
func Diff(before, after []string) []Hunk {
	d := differ{before: before, after: after}
	d.compare(0, len(before), 0, len(after), maxAnchorDepth)
	slide(d.hunks, before, after)
	return d.hunks
}

type differ struct {
	before, after []string
	hunks         []Hunk
}

// compare diffs before[a:aEnd] against after[b:bEnd].
func (d *differ) compare(a, aEnd, b, bEnd, depth int) {
	for a < aEnd && b < bEnd && d.before[a] == d.after[b] {
		a, b = a+1, b+1
	}
	for a < aEnd && b < bEnd && d.before[aEnd-1] == d.after[bEnd-1] {
		aEnd, bEnd = aEnd-1, bEnd-1
	}
	if a == aEnd || b == bEnd {
		d.add(a, aEnd, b, bEnd)
		return
	}
	var found []anchor
	if depth > 0 {
		found = anchors(d.before[a:aEnd], d.after[b:bEnd])
	}
	if len(found) == 0 {
		for _, edit := range lcs.DiffLines(d.before[a:aEnd], d.after[b:bEnd]) {
			d.add(a+edit.Start, a+edit.End, b+edit.ReplStart, b+edit.ReplEnd)
		}
		return
	}
	fromA, fromB := a, b
	for _, at := range found {
		d.compare(fromA, a+at.before, fromB, b+at.after, depth-1)
		fromA, fromB = a+at.before+1, b+at.after+1
	}
	d.compare(fromA, aEnd, fromB, bEnd, depth-1)
}

func (d *differ) add(a, aEnd, b, bEnd int) {
	if a < aEnd || b < bEnd {
		d.hunks = append(d.hunks, Hunk{a + 1, aEnd - a, b + 1, bEnd - b})
	}
}

type anchor struct{ before, after int }

// anchors returns the longest run, in order on both sides, of the lines that
// occur exactly once on each.
func anchors(before, after []string) []anchor {
	type tally struct{ inBefore, inAfter, afterIndex int32 }
	tallies := make(map[string]tally, len(before))
	for _, line := range before {
		tallies[line] = tally{inBefore: tallies[line].inBefore + 1}
	}
	for i, line := range after {
		if t, ok := tallies[line]; ok {
			tallies[line] = tally{t.inBefore, t.inAfter + 1, int32(i)}
		}
	}
	most := min(len(tallies), len(after))
	unique := make([]anchor, 0, most)
	previous, runEnds := make([]int, 0, most), make([]int, 0, most) // indexes into unique
	for i, line := range before {
		t := tallies[line]
		if t.inBefore != 1 || t.inAfter != 1 {
			continue
		}
		length := sort.Search(len(runEnds), func(n int) bool { return unique[runEnds[n]].after > int(t.afterIndex) })
		if length == len(runEnds) {
			runEnds = append(runEnds, 0)
		}
		runEnds[length] = len(unique)
		unique = append(unique, anchor{i, int(t.afterIndex)})
		previous = append(previous, runEnds[max(length-1, 0)])
	}
	if len(runEnds) == 0 {
		return nil
	}
	run := make([]anchor, len(runEnds))
	at := runEnds[len(runEnds)-1]
	for i := range slices.Backward(run) {
		run[i], at = unique[at], previous[at]
	}
	return run
}
