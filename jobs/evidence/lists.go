package evidence

import (
	"maps"
	"path"
	"slices"
	"strings"

	"review/gitsrc"
	"review/gitsrc/outline"
)

const (
	// maxListFiles bounds the files that are read for one member.
	maxListFiles = 12
	maxLists     = 4
	// listGap is how far apart the entries of a close list are at most.
	listGap = 6
)

// list is code that goes through a member's siblings.
type list struct {
	Excerpt

	score int
}

// Lists returns the code that goes through the siblings of a member that an edit
// adds, and leaves that member out: a switch, a copy, a mask or a table. No
// search for the new name would find it.
func (s *Source) Lists(edit Edit) []Excerpt {
	var lists []list
	for _, m := range s.newMembers(edit) {
		for _, p := range s.authored(s.filesListing(edit.Path, m)) {
			lists = append(lists, s.listsIn(p.path, p.outline, m, edit)...)
		}
	}
	slices.SortStableFunc(lists, func(a, b list) int { return b.score - a.score })
	var excerpts []Excerpt
	for _, l := range lists {
		same := func(other Excerpt) bool { return other.Path == l.Path && other.Lines[0] == l.Lines[0] }
		if len(excerpts) < maxLists && !slices.ContainsFunc(excerpts, same) {
			excerpts = append(excerpts, l.Excerpt)
		}
	}
	return excerpts
}

// isListedBy reports whether so many of the siblings make a list of them.
func (m member) isListedBy(count int) bool { return count > 1 && 3*count >= 2*len(m.siblings) }

// filesListing returns the files that hold most of a member's siblings. Short
// names, such as id and name, count only where their type is known.
func (s *Source) filesListing(from string, m member) []string {
	const enough = 3
	counts, telling := map[string]int{}, map[string]int{}
	for _, sibling := range m.siblings {
		extraWords := len(outline.Words(sibling)) - 1
		for _, file := range s.After.Mentioning(sibling) {
			counts[file]++
			telling[file] += extraWords
		}
	}
	for _, file := range s.After.Mentioning(m.holder) {
		telling[file] = enough
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return !m.isListedBy(count) })
	return nearest(slices.Sorted(maps.Keys(counts)), maxListFiles, func(file string) int {
		switch {
		case outline.Family(file) != outline.Family(from) || outline.IsTest(file) || outline.IsFixture(file) || gitsrc.NotAuthoredByName(file) != "":
			return 0
		case file == from:
			return 3 * counts[file]
		case path.Dir(file) == path.Dir(from) && telling[file] >= enough-1:
			return 2*counts[file] + 1
		case telling[file] >= enough:
			return 2 * counts[file]
		}
		return 0
	})
}

// listsIn returns the functions, and the runs of lines outside them, that list a
// member's siblings and not the member.
func (s *Source) listsIn(file string, o *outline.Outline, m member, edit Edit) []list {
	lines := s.Lines(s.After, file)
	functions := functionsByLine(o, len(lines))
	var runs [][]int
	for number := 1; number <= len(lines); number++ {
		line := lines[number-1]
		if !slices.ContainsFunc(m.siblings, func(name string) bool { return outline.Mentions(line, name) }) ||
			isComment(o, number, line) || edit.shows(file, number) {
			continue
		}
		if len(runs) > 0 {
			run := &runs[len(runs)-1]
			if last := (*run)[len(*run)-1]; functions[last] == functions[number] && (functions[last] != nil || number-last <= listGap) {
				*run = append(*run, number)
				continue
			}
		}
		runs = append(runs, []int{number})
	}
	var lists []list
	for _, run := range runs {
		if l, ok := m.listAt(lines, run, functions[run[0]]); ok && !isImport(openingOf(lines, run[0])) {
			if l.Path = file; file == edit.Path {
				l.score += maxSiblings
			}
			lists = append(lists, l)
		}
	}
	return lists
}

// listAt cuts out the lines of a run that name the siblings, if they are a list
// and the code around them lacks the member.
func (m member) listAt(lines []string, run []int, function *outline.Decl) (list, bool) {
	first, last, heading := max(run[0]-listGap, 1), min(run[len(run)-1]+listGap, len(lines)), 0
	l := list{Excerpt: Excerpt{Role: "lacks " + m.name}}
	if function != nil {
		first, last, heading, l.Symbol = function.Start, function.End, function.Line, function.Symbol()
	}
	entries, score := m.closestEntries(lines, run)
	if !m.isListedBy(len(entries)) || strings.Contains(letters(strings.Join(lines[first-1:last], "\n")), letters(m.name)) {
		return list{}, false
	}
	l.score, l.Lines = score, pick(lines, first, last, func(line int) bool {
		return line == heading || function != nil && last-first < wholeCallerLines ||
			slices.ContainsFunc(entries, func(entry int) bool { return distance(entry, line) <= 1 })
	})
	return l, true
}

// closestEntries returns a line for each sibling that a run names, where they
// stand closest together. The score grows with their number, likeness and closeness.
func (m member) closestEntries(lines []string, run []int) (best []int, score int) {
	const mostCentres = 16
	var mentions [][]int
	for rank, sibling := range m.siblings {
		if at := slices.DeleteFunc(slices.Clone(run), func(number int) bool { return !outline.Mentions(lines[number-1], sibling) }); len(at) > 0 {
			mentions, score = append(mentions, at), score+2*maxSiblings-rank
		}
	}
	mostClose := 0
	for _, centre := range mentions[0][:min(len(mentions[0]), mostCentres)] {
		entries, near := make([]int, len(mentions)), 0
		for i, at := range mentions {
			if entries[i] = slices.MinFunc(at, func(a, b int) int { return distance(a, centre) - distance(b, centre) }); distance(entries[i], centre) <= listGap {
				near++
			}
		}
		if near > mostClose {
			best, mostClose = entries, near
		}
	}
	return best, score + 2*mostClose
}

func distance(a, b int) int { return max(a-b, b-a) }

// letters is the same for max_size and MaxSize.
func letters(text string) string { return strings.ReplaceAll(strings.ToLower(text), "_", "") }
