package jobs

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"review/jobs/evidence"
)

// span is a run of an item's lines, by their indexes.
type span struct{ First, Last int }

// endLine returns the number of a span's last line, or 0 if it has but one in
// the reviewed file.
func (s span) endLine(lines []evidence.Line) int {
	for _, line := range slices.Backward(lines[s.First : s.Last+1]) {
		if line.Mark != evidence.Removed && line.Number > lines[s.First].Number {
			return line.Number
		}
	}
	return 0
}

var margin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *\d*[-+|]`) })

// quoted returns where a quote is in the lines, whatever its spacing. It
// forgives copied margins, and lines left out from the middle.
func quoted(lines []evidence.Line, quote string) []span {
	bare := margin().ReplaceAllString(quote, "")
	for _, text := range []string{quote, bare, strings.Trim(bare, "` \n")} {
		if found := occurrences(lines, text); len(found) > 0 {
			return found
		}
	}
	var spans []span
	for part := range strings.Lines(bare) {
		if strings.Trim(part, ".… \t\r\n") == "" {
			continue
		}
		found := occurrences(lines, part)
		switch {
		case len(found) == 0:
			return nil
		case spans == nil:
			spans = found
			continue
		}
		for i, s := range spans {
			if next := sort.Search(len(found), func(at int) bool { return found[at].First > s.Last }); next < len(found) {
				spans[i].Last = found[next].Last
			}
		}
	}
	return spans
}

// holding returns an added line if it is whole in a quote that adds a remark, a fence or an ellipsis.
func holding(lines []evidence.Line, quote string, number int) []span {
	const shortest = 8 // a brace or an else is in many quotes
	at := slices.IndexFunc(lines, func(line evidence.Line) bool { return line.Number == number && line.Mark == evidence.Added })
	if at < 0 || len(squeeze(lines[at].Text)) < shortest || !strings.Contains(squeeze(quote), squeeze(lines[at].Text)) {
		return nil
	}
	return []span{{at, at}}
}

// occurrences searches the new text, and then the old. Its result is in order.
func occurrences(lines []evidence.Line, quote string) []span {
	quote = squeeze(quote)
	var found []span
	for _, absent := range []evidence.Mark{evidence.Removed, evidence.Added} {
		var text strings.Builder
		ends := make([]int, len(lines))
		for i, line := range lines {
			if line.Mark != absent {
				text.WriteString(squeeze(line.Text))
			}
			ends[i] = text.Len()
		}
		for from := 0; quote != ""; {
			offset := strings.Index(text.String()[from:], quote)
			if offset < 0 {
				break
			}
			at := span{sort.SearchInts(ends, from+offset+1), sort.SearchInts(ends, from+offset+len(quote))}
			found, from = append(found, at), ends[at.First]
		}
	}
	slices.SortStableFunc(found, func(a, b span) int { return a.First - b.First })
	return found
}

func squeeze(text string) string { return strings.Join(strings.Fields(evidence.OneLine(text)), "") }
