package textdiff

import "strings"

// maxSlide bounds the search in a long run of equal lines.
const maxSlide = 100

// slide moves each pure insertion or deletion, where equal lines allow it, to
// the place that a person would choose: whole blocks, not the tail of one and
// the head of the next. Findings are kept by line, so this decides whether a
// new function's first line counts as added.
func slide(hunks []Hunk, before, after []string) {
	for i := range hunks {
		h := &hunks[i]
		if h.OldCount > 0 && h.NewCount > 0 {
			continue
		}
		lines, start, count := after, h.NewStart-1, h.NewCount
		if count == 0 {
			lines, start, count = before, h.OldStart-1, h.OldCount
		}
		roomAbove, roomBelow := h.NewStart-1, len(after)+1-h.NewEnd()
		if i > 0 {
			roomAbove = h.NewStart - hunks[i-1].NewEnd() - 1
		}
		if i+1 < len(hunks) {
			roomBelow = hunks[i+1].NewStart - h.NewEnd() - 1
		}
		top, bottom := start, start
		for start-top < min(roomAbove, maxSlide) && lines[top-1] == lines[top+count-1] {
			top--
		}
		for bottom-start < min(roomBelow, maxSlide) && lines[bottom] == lines[bottom+count] {
			bottom++
		}
		cost := func(at int) int { return cutCost(lines, at) + cutCost(lines, at+count) }
		best := top
		for at := top + 1; at <= bottom; at++ {
			if cost(at) <= cost(best) {
				best = at
			}
		}
		h.OldStart += best - start
		h.NewStart += best - start
	}
}

// cutCost is low where a cut above lines[at] falls between blocks.
func cutCost(lines []string, at int) int {
	const afterBlank, beforeBlank = -20, -15
	if at == len(lines) {
		return afterBlank
	}
	indent := min(Indent(lines[at]), 10)
	switch {
	case Indent(lines[at]) == len(lines[at]):
		return beforeBlank
	case at == 0 || strings.TrimSpace(lines[at-1]) == "":
		return afterBlank + indent
	}
	return indent
}
