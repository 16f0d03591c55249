package criteria

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"review/textdiff"
)

// maxFileBytes bounds a criteria file, whose text goes out with every request.
const maxFileBytes = 64 << 10

// section is a rule, or the part of a file above its first rule.
type section struct {
	Rule

	line  int
	isTop bool
	body  []string
	// hasPaths says that it has paths of its own, listingPaths that a list of them
	// may follow, and wrapsPaths that the last line of them ended in a comma.
	hasPaths, listingPaths, wrapsPaths bool
	pastFields                         bool
}

// parse reads one criteria file. The text above the first "## id" heading is
// guidance, and the fields there are defaults for the rules beneath.
func parse(file File) (Guidance, []Rule, error) {
	if len(file.Text) > maxFileBytes {
		return Guidance{}, nil, fmt.Errorf("%s: %d bytes are over the limit of %d", file.Path, len(file.Text), maxFileBytes)
	}
	sections, err := split(file)
	if err != nil {
		return Guidance{}, nil, err
	}
	var guidance Guidance
	var rules []Rule
	for _, s := range sections {
		text := strings.TrimSpace(strings.Join(s.body, "\n"))
		switch {
		case s.isTop && s.ID == "":
			guidance = Guidance{Name: file.name(), Job: s.Job, Paths: s.Paths, Text: text}
		case s.ID == "":
			return Guidance{}, nil, fmt.Errorf("%s:%d: the heading holds no rule id", file.Path, s.line)
		case text == "":
			return Guidance{}, nil, fmt.Errorf("%s:%d: rule %s does not say what breaches it", file.Path, s.line, s.ID)
		case slices.ContainsFunc(rules, func(rule Rule) bool { return rule.ID == s.ID }):
			return Guidance{}, nil, fmt.Errorf("%s:%d: rule %s is defined twice", file.Path, s.line, s.ID)
		default:
			s.Summary, s.Detail = firstSentence(text)
			rules = append(rules, s.Rule)
		}
	}
	return guidance, rules, nil
}

func split(file File) ([]*section, error) {
	top := &section{Rule: Rule{Job: Defects, Severity: Consider}, line: 1, isTop: true}
	if slices.Contains(Jobs, file.name()) {
		top.Job = file.name()
	}
	sections := []*section{top}
	lines := textdiff.Lines(textdiff.Decode([]byte(file.Text)))
	matter := frontMatter(lines)
	var fence textdiff.Fence
	commented, hidesRule, opened := false, false, 0
	for i, line := range lines {
		current, bare := sections[len(sections)-1], strings.TrimSpace(line)
		if !commented && !fence.Open() {
			commented, opened = strings.HasPrefix(bare, "<!--"), i+1
		}
		var err error
		switch marks, title := heading(bare); {
		case commented:
			_, rest, closed := strings.Cut(bare, "-->")
			if commented = !closed; strings.TrimSpace(rest) != "" {
				err = current.read(rest, i < matter)
			}
		case fence.Holds(line):
			current.addText(line)
			hidesRule = fence.Open() && (hidesRule || marks == 2)
		case marks == 2:
			next := &section{Rule: top.Rule, line: i + 1}
			next.ID = slug(title)
			sections = append(sections, next)
		default:
			err = current.read(line, i < matter)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file.Path, i+1, err)
		}
	}
	if commented || hidesRule {
		return nil, fmt.Errorf("%s:%d: this block is never closed", file.Path, opened)
	}
	return sections, nil
}

// frontMatter returns how many lines a file's opening block of YAML has.
func frontMatter(lines []string) int {
	if len(lines) < 2 || strings.TrimSpace(lines[0]) != "---" {
		return 0
	}
	if _, _, isField := field(lines[1]); !isField {
		return 0
	}
	for i, line := range lines[1:] {
		if level, _ := heading(line); level == 2 {
			break
		} else if strings.TrimSpace(line) == "---" {
			return i + 2
		}
	}
	return 0
}

// read takes a line as a field or as text. Fields that are other tools' are passed
// over in front matter, and are text elsewhere, but hide none of ours.
func (s *section) read(line string, inMatter bool) error {
	bare := strings.TrimSpace(line)
	name, value, isField := field(bare)
	level, _ := heading(bare)
	listing, wrapped := s.listingPaths, s.wrapsPaths
	s.listingPaths, s.wrapsPaths = false, false
	switch {
	case s.pastFields:
		s.addText(line)
	case isField && slices.Contains([]string{"id", "job", "severity", "paths"}, name) && (len(s.body) == 0 || isSetting(name, value)):
		s.listingPaths = name == "paths" && value == ""
		return s.set(name, value)
	case listing && strings.HasPrefix(bare, "- "):
		s.listingPaths = true
		return s.addPaths(bare[2:])
	case wrapped && !isField && isSetting("paths", bare):
		return s.addPaths(bare)
	case inMatter, len(s.body) == 0 && (bare == "" || bare == "---" || level == 1):
	case isField && value != "":
		s.body = append(s.body, bare)
	default:
		s.addText(line)
	}
	return nil
}

// isSetting tells a field from a sentence that opens like one.
func isSetting(name, value string) bool {
	switch name {
	case "job":
		return slices.Contains(Jobs, strings.ToLower(value))
	case "severity":
		_, err := ParseSeverity(value)
		return err == nil
	}
	isWord := func(glob string) bool { return !strings.ContainsAny(strings.TrimRight(glob, ".,"), "*/.") }
	return name == "paths" && value != "" && !slices.ContainsFunc(strings.Fields(value), isWord)
}

func (s *section) addText(line string) {
	s.body, s.pastFields = append(s.body, strings.TrimRightFunc(line, unicode.IsSpace)), true
}

// heading returns the level and the title of a heading; 0 for any other line.
func heading(line string) (level int, title string) {
	title = strings.TrimLeft(line, "#")
	if title != "" && title[0] != ' ' && title[0] != '\t' {
		return 0, ""
	}
	return len(line) - len(title), title
}

// field reads "name: value", also as a list entry or with the name in bold.
func field(line string) (name, value string, ok bool) {
	name, value, found := strings.Cut(line, ":")
	name = strings.ToLower(strings.Trim(name, "-* \t"))
	if slices.Contains([]string{"path", "globs", "applyto"}, name) { // as in editors' files of rules
		name = "paths"
	}
	return name, strings.TrimSpace(strings.TrimPrefix(value, "** ")), found && !strings.Contains(name, " ")
}

func (s *section) set(name, value string) (err error) {
	word := strings.ToLower(strings.Trim(value, quotes))
	switch name {
	case "id":
		if s.ID = slug(word); s.ID == "" {
			return errors.New("the id is empty")
		}
	case "job":
		if s.Job = word; !slices.Contains(Jobs, word) {
			return fmt.Errorf("unknown job %q: use one of %s", value, strings.Join(Jobs, ", "))
		}
	case "severity":
		s.Severity, err = ParseSeverity(word)
	case "paths":
		if !s.hasPaths {
			s.Paths, s.hasPaths = nil, true
		}
		err = s.addPaths(value)
	}
	return err
}

const quotes = "\"'` \t"

// addPaths reads globs separated by commas or spaces, perhaps quoted or in a
// YAML list's brackets.
func (s *section) addPaths(list string) error {
	if s.wrapsPaths = strings.HasSuffix(list, ","); strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	braces, quoted := 0, false
	separates := func(r rune) bool {
		switch r {
		case '{':
			braces++
		case '}':
			braces--
		case '"', '\'', '`':
			quoted = !quoted
			return true
		}
		return braces == 0 && !quoted && (r == ',' || unicode.IsSpace(r))
	}
	for glob := range strings.FieldsFuncSeq(list, separates) {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
		s.Paths = append(s.Paths, glob)
	}
	return nil
}

// slug makes an id of a heading: "No raw SQL" gives no-raw-sql.
func slug(title string) string {
	apart := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), apart), "-")
}

func firstSentence(text string) (first, rest string) {
	end := len(text)
	for _, stop := range []string{". ", ".\n", "\n\n", "\n```", "\n- "} {
		if at := strings.Index(text[:end], stop); at >= 0 {
			end = at + 1
		}
	}
	return textdiff.SingleSpaced(text[:end]), strings.TrimSpace(text[end:])
}

// name is the file's name without its folder or extension, in lower case.
func (f File) name() string {
	base := strings.ToLower(path.Base(strings.ReplaceAll(f.Path, `\`, "/")))
	return cmp.Or(strings.TrimSuffix(base, path.Ext(base)), base)
}
