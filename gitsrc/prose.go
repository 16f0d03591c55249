package gitsrc

import "strings"

// Prose returns the body without what was pasted into it: fenced, indented and
// quoted blocks, tables, and the trailers of squashed commits.
func (m *Message) Prose() string {
	var prose strings.Builder
	fenced := false
	for line := range strings.Lines(m.Body) {
		trimmed := strings.TrimSpace(line)
		key, _, isField := strings.Cut(trimmed, ": ")
		switch {
		case strings.HasPrefix(trimmed, "```"), trimmed == "~~~":
			fenced = !fenced || strings.Trim(trimmed, "`~") != "" // one that names a language never closes
		case fenced, strings.HasPrefix(line, "    "), strings.HasPrefix(line, "\t"):
		case strings.HasPrefix(trimmed, ">"), strings.HasPrefix(trimmed, "|"):
		case isField && strings.HasSuffix(strings.ToLower(key), "-by"):
		default:
			prose.WriteString(line)
		}
	}
	return prose.String()
}

// BodyWords counts the words of Prose.
func (m *Message) BodyWords() (words int) {
	for word := range strings.FieldsSeq(m.Prose()) {
		if strings.Trim(word, "-*#=") != "" {
			words++
		}
	}
	return words
}

// isUpdateBot recognises the programs that fill in a template for each update.
// Coding agents are bots too, but they write their messages.
func isUpdateBot(author string) bool {
	author = strings.ToLower(author)
	for _, bot := range []string{"dependabot", "renovate", "pre-commit-ci", "github-actions", "snyk-bot", "greenkeeper", "weblate"} {
		if strings.HasPrefix(author, bot) {
			return true
		}
	}
	return false
}
