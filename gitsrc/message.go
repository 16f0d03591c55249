package gitsrc

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/textdiff"
)

// Message is a commit message.
type Message struct {
	Subject string // the first line
	Body    string // the rest, without trailers
	// Doubtful means that the diff may not be the one that the message
	// describes, so rules that compare the two must not block.
	Doubtful bool

	templated bool // by an update bot
}

// Text returns the subject and the body.
func (m *Message) Text() string { return strings.TrimSpace(m.Subject + "\n\n" + m.Body) }

// Automatic reports whether git or a forge wrote the message, not the author.
func (m *Message) Automatic() bool {
	openings := []string{
		"Merge branch", "Merge remote-tracking branch", "Merge pull request", "Merge tag", "Merge commit", "Merged in ", "Merged PR ",
		`Revert "`, `Reapply "`, "fixup! ", "squash! ", "amend! ", "Squashed commit of the following", "Squashed '",
	}
	return m.Subject == "" || m.templated || strings.Contains(m.Body, "This reverts commit ") ||
		strings.HasPrefix(m.Subject, "Merge ") && strings.Contains(m.Subject, " into ") && len(strings.Fields(m.Subject)) == 4 ||
		slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(m.Subject, opening) })
}

// trailerBlock matches a paragraph of trailers. A key with no hyphen must be a
// known one, as "Note: …" is prose.
var trailerBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\A(((\w+(-\w+)+|fixes|closes|resolves|refs?|cc|bug|link|issue):[ \t].*|\(cherry picked from commit \w+\))(\n[ \t]+.*)*(\n|\z))+\z`)
})

// ParseMessage splits a message as git has stored it.
func ParseMessage(text string) *Message {
	subject, body, _ := strings.Cut(strings.TrimSpace(text), "\n")
	paragraphs := strings.Split(strings.TrimLeft(body, "\n"), "\n\n")
	for last := len(paragraphs) - 1; last >= 0 && paragraphs[last] != "" && trailerBlock().MatchString(strings.TrimSpace(paragraphs[last])); last-- {
		paragraphs = paragraphs[:last]
	}
	return &Message{Subject: strings.TrimSpace(subject), Body: strings.TrimRight(strings.Join(paragraphs, "\n\n"), " \t\n")}
}

// Scissors follows the comment character on the line where `commit -v` cuts.
const Scissors = " ------------------------ >8 ------------------------"

// EditorRan reports whether the message being committed went through an editor,
// in which case git strips its comments. If none ran, git tells its hooks.
func EditorRan() bool { return os.Getenv("GIT_EDITOR") != ":" }

// readMessage reads a message file as git will once its commit-msg hook ends.
func (r *Repo) readMessage(file string) (*Message, error) {
	raw, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("reading the message: %w", err)
	}
	// Git exits with 1 when none of these is set, and the defaults then apply.
	settings, _ := r.git("config", "--get-regexp", `^(core\.comment(char|string)|commit\.cleanup)$`)
	var marker, cleanup string
	for _, line := range textdiff.Lines(settings) {
		if name, value, _ := strings.Cut(line, " "); name == "commit.cleanup" {
			cleanup = value
		} else {
			marker = value
		}
	}
	strip := cleanup == "strip" || EditorRan() && (cleanup == "" || cleanup == "default")
	text := cleanMessage(textdiff.Decode(raw), cmp.Or(marker, "#"), strip)
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("the message in %s has %d bytes, over the limit of 1 MiB", file, len(text))
	}
	return ParseMessage(text), nil
}

func cleanMessage(text, marker string, stripComments bool) string {
	lines := textdiff.Lines(text)
	isScissors := func(line string) bool {
		return strings.HasSuffix(line, Scissors) && !strings.ContainsAny(line[:1], " \t")
	}
	if cut := slices.IndexFunc(lines, isScissors); cut >= 0 {
		lines = lines[:cut]
	}
	if marker == "auto" { // git picked a character that opens none of the author's lines
		marker = "#"
		if at := slices.IndexFunc(lines, func(line string) bool { return len(line) == 1 && strings.Contains("#;@!$%^&|:", line) }); at >= 0 {
			marker = lines[at]
		}
	}
	var kept strings.Builder
	for _, line := range lines {
		if !stripComments || !strings.HasPrefix(line, marker) {
			kept.WriteString(strings.TrimRight(line, " \t") + "\n")
		}
	}
	return kept.String()
}
