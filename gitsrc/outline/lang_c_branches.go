package outline

import "strings"

// withOneOpener blanks all but the first branch of each #if whose branches
// open or close the same block. The grammar reads every branch, so it would
// count that bracket twice and run the function on into the next ones.
func withOneOpener(text string) string {
	type group struct {
		opener  span
		rest    int   // where its second branch starts
		balance []int // of braces, in each branch so far
	}
	var blanked []byte
	open, offset := []group{{balance: []int{0}}}, 0
	for line := range strings.Lines(text) {
		here, top := span{offset, offset + len(line)}, &open[len(open)-1]
		offset = here.end
		directive, isDirective := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
		switch directive = strings.TrimLeft(directive, " \t"); {
		case !isDirective:
			top.balance[len(top.balance)-1] += strings.Count(line, "{") - strings.Count(line, "}")
		case strings.HasPrefix(directive, "if"):
			open = append(open, group{opener: here, balance: []int{0}})
		case len(open) == 1:
		case strings.HasPrefix(directive, "el"):
			if top.balance = append(top.balance, 0); top.rest == 0 {
				top.rest = here.start
			}
		case strings.HasPrefix(directive, "endif"):
			if top.rest > 0 && top.balance[0] != 0 && top.balance[0] == top.balance[1] {
				if blanked == nil {
					blanked = []byte(text)
				}
				blank(blanked[top.opener.start:top.opener.end])
				blank(blanked[top.rest:here.end])
			}
			open = open[:len(open)-1]
			outer := open[len(open)-1].balance
			outer[len(outer)-1] += top.balance[0]
		}
	}
	if blanked == nil {
		return text
	}
	return string(blanked)
}

func blank(text []byte) {
	for i := range text {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
}
