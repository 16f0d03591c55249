package evidence

import (
	"slices"
	"strings"
	"sync"

	"review/cache"
	"review/gitsrc"
	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff/secret"
)

// Source gives the evidence of one change. It is safe for concurrent use.
type Source struct {
	*index.Change

	exclude     []string
	redacted    cache.Memo[version, []string]
	declared    cache.Memo[lookup, []index.Ref]
	parentTypes cache.Memo[index.Ref, []index.Ref]
	members     cache.Memo[index.Ref, []memberLine]
	fields      cache.Memo[memberName, []binding]
	methods     cache.Memo[memberName, []index.Ref]
	// defaulting lists the scripts that have a default export, by scriptName.
	defaulting func() map[string][]string
	// substituted counts the hunks that make each substitution.
	substituted func() map[substitution]int
}

// Of returns the source of a change's evidence, less the files that match exclude.
func Of(change *index.Change, exclude []string) *Source {
	substituted := sync.OnceValue(func() map[substitution]int { return countSubstitutions(change.Files) })
	return &Source{Change: change, exclude: exclude, substituted: substituted, defaulting: sync.OnceValue(func() map[string][]string {
		byModule := map[string][]string{}
		for _, file := range change.After.Declaring(outline.Default) {
			module := scriptName(file)
			byModule[module] = append(byModule[module], file)
		}
		return byModule
	})}
}

func (s *Source) hides(file string) bool {
	return Withheld(file) || s.File(file) == nil && gitsrc.Ignores(s.exclude, file)
}

// Lines returns the redacted lines of a file in either index, or none if the
// file is missing, excluded or Withheld.
func (s *Source) Lines(tree *index.Index, file string) []string {
	entry, err := tree.Tree.Entry(file)
	if err != nil || s.hides(file) {
		return nil
	}
	return s.redact(file, entry.ID, func() []string { return tree.Lines(file) })
}

func (s *Source) side(side *gitsrc.Side) []string {
	return s.redact(side.Path, side.ID, func() []string { return side.Lines })
}

type version struct{ file, blob string }

func (s *Source) redact(file, blob string, read func() []string) []string {
	return s.redacted.Value(version{file, blob}, func() []string {
		lines := read()
		if len(lines) == 0 {
			return nil
		}
		redact := secret.Redact
		if language := outline.Language(file); language == "" || language == "shell" {
			redact = secret.RedactSettings
		}
		return strings.Split(redact(strings.Join(lines, "\n")), "\n")
	})
}

// Withheld reports whether a file is of a kind that exists to hold credentials.
// Their values take any shape, so masking is not enough, and none is ever sent.
func Withheld(file string) bool {
	name := strings.ToLower(file[strings.LastIndexByte(file, '/')+1:])
	parts := strings.Split(name, ".")
	switch last := parts[len(parts)-1]; {
	case slices.Contains([]string{"example", "sample", "template", "dist"}, last):
		return false
	case strings.HasPrefix(name, ".env."): // .env.php too
		return true
	case outline.Language(file) != "":
		return false
	case slices.Contains([]string{"env", "pem", "key", "netrc", "pgpass", "htpasswd", "pypirc", "git-credentials", "id_rsa", "id_ed25519"}, last):
		return true
	}
	return false
}

// Span returns lines first to last of a changed file, as they are now.
func (s *Source) Span(file *index.File, first, last int) Excerpt {
	return Excerpt{Path: file.Path, Lines: pick(s.side(&file.New), first, last, nil)}
}

// Paragraph returns the code from first to the next blank line, at most limit
// lines of it. Blank lines at its start do not count.
func (s *Source) Paragraph(file *index.File, first, limit int) Excerpt {
	blank := func(line int) bool { return strings.TrimSpace(file.New.Line(line)) == "" }
	for first < len(file.New.Lines) && blank(first) {
		first++
	}
	last := first
	for last < first+limit-1 && !blank(last+1) {
		last++
	}
	return s.Span(file, first, last)
}

// maxDocLines keeps the opening of a doc comment, which says what a thing is for.
const maxDocLines = 6

// Declaration returns a declaration's doc comment and its first limit lines.
func (s *Source) Declaration(tree *index.Index, ref index.Ref, limit int) Excerpt {
	return s.declaration(tree, ref, limit, nil)
}

func (s *Source) declaration(tree *index.Index, ref index.Ref, limit int, also []int) Excerpt {
	last := ref.Line + limit - 1
	for _, comment := range ref.Outline.Comments { // a docstring is inside what it describes
		if comment.Doc && comment.Start > ref.Line && comment.End <= ref.End && ref.IsFunc() && ref.Outline.At(comment.Start) == ref.Decl {
			last = max(last, min(comment.End, comment.Start+maxDocLines-1))
			break
		}
	}
	keep := func(line int) bool {
		return line < min(ref.DocStart+maxDocLines, ref.Start) || ref.Start <= line && line <= last || slices.Contains(also, line)
	}
	lines := slices.DeleteFunc(pick(s.Lines(tree, ref.Path), ref.DocStart, ref.End, keep), isDocMarkup)
	return Excerpt{Path: ref.Path, Symbol: ref.Symbol(), Lines: lines}
}

// isDocMarkup reports whether a line of an XML doc comment is one tag, or a parameter's.
func isDocMarkup(line Line) bool {
	tag, ok := strings.CutPrefix(strings.TrimSpace(line.Text), "/// <")
	return ok && (strings.IndexByte(tag, '>') == len(tag)-1 || strings.HasPrefix(tag, "param "))
}
