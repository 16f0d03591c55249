// Package comments keeps what people and agents write about a branch, and
// finds each comment's place in the code as it is now. The page, `review
// export` and the MCP server all work through it.
package comments

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"review/textdiff"
)

// The kinds of mistake that a caller can make.
var (
	ErrInvalid  = errors.New("invalid request")
	ErrNotFound = errors.New("not found")
)

// mistake is an error of one of those kinds, in words of its own.
type mistake struct {
	kind error
	text string
}

func (m mistake) Error() string { return m.text }
func (m mistake) Unwrap() error { return m.kind }

// Invalid returns an error that wraps ErrInvalid.
func Invalid(format string, args ...any) error {
	return mistake{ErrInvalid, fmt.Sprintf(format, args...)}
}

// NotFound returns an error that wraps ErrNotFound.
func NotFound(format string, args ...any) error {
	return mistake{ErrNotFound, fmt.Sprintf(format, args...)}
}

const (
	// MaxBodyBytes bounds a comment, a reply and a summary, as GitHub does.
	MaxBodyBytes   = 64 << 10
	maxAuthorBytes = 100
	// defaultAuthor suits callers of the API; the page always names its user.
	defaultAuthor = "agent"
)

// Type says what a comment asks for.
type Type string

// The types of comment.
const (
	Bug        Type = "bug"
	Suggestion Type = "suggestion"
	Question   Type = "question"
	Nit        Type = "nit"
)

func (t Type) normal() (Type, error) {
	switch normal := Type(keyword(t)); normal {
	case "":
		return Suggestion, nil
	case Bug, Suggestion, Question, Nit:
		return normal, nil
	}
	return "", Invalid("unknown type %q: use bug, suggestion, question or nit", t)
}

// Side is the version of a file that line numbers count in.
type Side string

// The sides of a change.
const (
	New Side = "new"
	Old Side = "old"
)

func (s Side) normal() (Side, error) {
	switch normal := Side(keyword(s)); normal {
	case "":
		return New, nil
	case New, Old:
		return normal, nil
	}
	return "", Invalid("unknown side %q: use new or old", s)
}

func keyword[T ~string](word T) string { return strings.ToLower(strings.TrimSpace(string(word))) }

// Post is a comment's or a reply's own words.
type Post struct {
	ID      uint64    `json:"id"`
	Author  string    `json:"author"`
	Body    string    `json:"body"` // Markdown
	Created time.Time `json:"created"`
	Edited  time.Time `json:"edited,omitzero"`
}

func newPost(author, body string) (Post, error) {
	author = cmp.Or(textdiff.SingleSpaced(author), defaultAuthor)
	if len(author) > maxAuthorBytes {
		return Post{}, Invalid("the author's name has %d bytes, over the limit of %d", len(author), maxAuthorBytes)
	}
	body, err := requiredText(body)
	return Post{Author: author, Body: body, Created: now()}, err
}

func (p *Post) rewrite(body string) error {
	body, err := requiredText(body)
	if err == nil && body != p.Body {
		p.Body, p.Edited = body, now()
	}
	return err
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func requiredText(body string) (string, error) {
	if strings.TrimSpace(body) == "" {
		return "", Invalid("the body is empty")
	}
	return boundedText(body)
}

func boundedText(body string) (string, error) {
	if len(body) > MaxBodyBytes {
		return "", Invalid("the text has %d bytes, over the limit of %d", len(body), MaxBodyBytes)
	}
	body = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
	return strings.TrimRight(strings.TrimLeft(body, "\n"), " \t\n"), nil
}

// Anchor is where a comment was written. It never changes.
type Anchor struct {
	File string `json:"file"` // the file's path on that side
	Side Side   `json:"side"`
	// Line and EndLine count from 1, and are 0 for the whole file.
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Snippet string `json:"snippet"`
	// Blob is git's id for the file's content, under which the store keeps its text.
	Blob string `json:"blob"`
}

// Comment is a stored comment and its replies.
type Comment struct {
	Post
	Type     Type   `json:"type"`
	Resolved bool   `json:"resolved"`
	Replies  []Post `json:"replies"`
	Anchor   Anchor `json:"anchor"`
}

// Draft is a comment to add.
type Draft struct {
	File    string `json:"file"`
	Side    Side   `json:"side,omitempty"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"end_line,omitempty"`
	Type    Type   `json:"type,omitempty"`
	Body    string `json:"body"`
	Author  string `json:"author,omitempty"`
}

// Edit changes the parts of a comment that are set.
type Edit struct {
	Body     *string `json:"body"`
	Type     *Type   `json:"type"`
	Resolved *bool   `json:"resolved"`
}

func (e Edit) apply(comment *Comment) (err error) {
	if e.Type != nil {
		if comment.Type, err = e.Type.normal(); err != nil {
			return err
		}
	}
	if e.Resolved != nil {
		comment.Resolved = *e.Resolved
	}
	if e.Body != nil {
		return comment.rewrite(*e.Body)
	}
	return nil
}
