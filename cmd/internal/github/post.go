// Package github publishes a report on a pull request: one review with comments
// on the lines that GitHub accepts, and one summary that is edited in place.
// Posting again adds only what is new.
package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"review/criteria"
	"review/report"
)

// maxInline is more open comments than anyone answers. The rest are summarised.
const maxInline = 100

// ErrReadOnly means that the token may not comment, as on a fork's pull request.
var ErrReadOnly = errors.New("the token may not write to the pull request")

// Posted says what Post did.
type Posted struct {
	Inline, Summarised, Closed int
	// Refused is why GitHub took no comments on lines, which are then summarised.
	Refused error
	// Superseded is the pull request's head, if that is not the reviewed commit.
	// No comment is then touched.
	Superseded string
}

// posting is one run of Post.
type posting struct {
	Target
	Posted
	client *client
	report *report.Report
	self   string // the token's login; "" for an app's, which cannot ask
}

type comment struct {
	ID   int64
	Body string
	User struct{ Login string }
}

type edit struct {
	Body string `json:"body"`
}

// Post publishes the report. With a gate it also sets a commit status, which
// fails on a finding at that level or above.
func Post(ctx context.Context, target Target, r *report.Report, gate criteria.Severity) (Posted, error) {
	p := &posting{Target: target, client: &client{api: target.API, token: target.Token, wait: sleep}, report: r}
	err := p.post(ctx, gate)
	return p.Posted, err
}

func (p *posting) path(format string, args ...any) string {
	return "/repos/" + p.Repository + fmt.Sprintf(format, args...)
}

func (p *posting) post(ctx context.Context, gate criteria.Severity) error {
	pull, err := get[pullRequest](ctx, p.client, p.path("/pulls/%d", p.Number))
	if err != nil {
		return err
	}
	if strings.HasPrefix(pull.Head.SHA, p.Commit) {
		p.Commit = pull.Head.SHA
		err = p.comment(ctx)
	} else {
		p.Superseded = pull.Head.SHA
	}
	if refusedWith(err, http.StatusForbidden) {
		return fmt.Errorf("%w (%w)", ErrReadOnly, err)
	}
	if err != nil || gate == "" {
		return err
	}
	return p.setStatus(ctx, gate)
}

func (p *posting) comment(ctx context.Context) error {
	user, err := get[struct{ Login string }](ctx, p.client, "/user")
	if err != nil && !refusedWith(err, http.StatusForbidden) && !refusedWith(err, http.StatusNotFound) {
		return err
	}
	p.self = user.Login
	inline, err := p.inlineEntries(ctx)
	if err != nil {
		return err
	}
	summary, summarised, err := p.findSummary(ctx)
	if err != nil {
		return err
	}
	pair(slices.Concat(inline, summarised), p.report.Findings)
	unposted, err := p.updateInline(ctx, inline)
	if err != nil {
		return err
	}
	rest, err := p.addInline(ctx, unposted)
	if err != nil {
		return err
	}
	p.Summarised = len(rest)
	switch body := p.summary(rest, summarised); {
	case summary.ID == 0:
		return send(ctx, p.client, http.MethodPost, p.path("/issues/%d/comments", p.Number), edit{body})
	case summary.Body != body:
		return send(ctx, p.client, http.MethodPatch, p.path("/issues/comments/%d", summary.ID), edit{body})
	}
	return nil
}

// ours lists the comments that this token may have written. Anyone can copy a
// mark, and must not silence a finding by it.
func (p *posting) ours(ctx context.Context, kind string) ([]comment, error) {
	comments, err := list[comment](ctx, p.client, p.path("/%s/%d/comments", kind, p.Number))
	return slices.DeleteFunc(comments, func(c comment) bool {
		return c.User.Login != p.self && (p.self != "" || !strings.HasSuffix(c.User.Login, "[bot]"))
	}), err
}

func (p *posting) inlineEntries(ctx context.Context) (entries []*entry, err error) {
	comments, err := p.ours(ctx, "pulls")
	for _, c := range comments {
		if r, body, ok := unmarked[record](findingMark, c.Body); ok {
			entries = append(entries, &entry{record: r, comment: c.ID, body: body})
		}
	}
	return entries, err
}

// updateInline closes the comments whose findings are gone and reopens those
// whose findings are back. It returns the findings that have no comment.
func (p *posting) updateInline(ctx context.Context, entries []*entry) ([]report.Finding, error) {
	commented := map[string]bool{}
	for _, e := range entries {
		if e.stands != nil {
			commented[e.stands.ID] = true
		}
		switch why := p.closure(e.record); {
		case e.stands != nil && e.Closed != "":
			e.Closed, e.body = "", shortened(*e.stands).Markdown(false)
		case e.stands == nil && why != e.Closed:
			e.Closed, e.body = why, folded(why, e.body)
			p.Closed++
		default:
			continue
		}
		err := send(ctx, p.client, http.MethodPatch, p.path("/pulls/comments/%d", e.comment), edit{marked(findingMark, e.record, e.body)})
		if err != nil && !refusedWith(err, http.StatusNotFound) { // someone has just deleted it
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(p.report.Findings), func(f report.Finding) bool { return commented[f.ID] }), nil
}

func folded(title, body string) string {
	return "<details><summary>" + title + "</summary>\n\n" + body + "\n\n</details>"
}

type review struct {
	Commit   string        `json:"commit_id"`
	Event    string        `json:"event"`
	Body     string        `json:"body"`
	Comments []lineComment `json:"comments"`
}

type lineComment struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Side string `json:"side"`
	Body string `json:"body"`
}

// addInline posts one review, and returns the findings that are not in it.
func (p *posting) addInline(ctx context.Context, unposted []report.Finding) (rest []report.Finding, err error) {
	if len(unposted) == 0 {
		return nil, nil
	}
	files, err := list[changedFile](ctx, p.client, p.path("/pulls/%d/files", p.Number))
	if err != nil {
		return nil, err
	}
	shown := map[string]map[int]string{}
	for _, file := range files {
		shown[file.Filename] = shownLines(file.Patch)
	}
	unposted = report.FirmestFirst(unposted)
	room := maxInline - (len(p.report.Findings) - len(unposted))
	var comments []lineComment
	for _, f := range unposted {
		if line := lineFor(f, shown[f.File]); line > 0 && len(comments) < room {
			comments = append(comments, lineComment{f.File, line, "RIGHT", marked(findingMark, recordOf(f), shortened(f).Markdown(false))})
		} else {
			rest = append(rest, f)
		}
	}
	if len(comments) == 0 {
		return rest, nil
	}
	body := report.Count(len(comments), "new finding") + "."
	err = send(ctx, p.client, http.MethodPost, p.path("/pulls/%d/reviews", p.Number), review{p.Commit, "COMMENT", body, comments})
	if refusedWith(err, http.StatusUnprocessableEntity) { // it takes all or none, and does not say which is wrong
		p.Refused = err
		return unposted, nil
	}
	if err == nil {
		p.Inline = len(comments)
	}
	return rest, err
}

type commitStatus struct {
	State       string `json:"state"`
	Context     string `json:"context"`
	Description string `json:"description"`
}

func (p *posting) setStatus(ctx context.Context, gate criteria.Severity) error {
	status := commitStatus{"success", "review", p.report.Verdict()}
	if len(p.report.IDsAtLeast(gate)) > 0 {
		status.State = "failure"
	} else if p.report.Status == report.Incomplete {
		status.State = "error"
	}
	err := send(ctx, p.client, http.MethodPost, p.path("/statuses/%s", p.Commit), status)
	if refusedWith(err, http.StatusForbidden) {
		return fmt.Errorf("%w; a commit status needs the permission `statuses: write`", err)
	}
	return err
}
