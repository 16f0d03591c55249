package mcp

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"review/cmd/internal/comments"
	"review/gitsrc"
	"review/textdiff/secret"
)

type listCommentsInput struct {
	Branch   string `json:"branch,omitempty" jsonschema:"default: the one checked out"`
	Resolved bool   `json:"resolved,omitempty" jsonschema:"list resolved comments too"`
}

type addCommentInput struct {
	Branch  string `json:"branch,omitempty" jsonschema:"default: the one checked out"`
	File    string `json:"file" jsonschema:"from the repository's root"`
	Line    int    `json:"line,omitempty" jsonschema:"omit for the whole file"`
	EndLine int    `json:"end_line,omitempty"`
	Type    string `json:"type,omitempty" jsonschema:"bug, suggestion, question or nit"`
	Body    string `json:"body" jsonschema:"Markdown"`
}

type replyInput struct {
	ID   uint64 `json:"id"`
	Body string `json:"body" jsonschema:"Markdown"`
}

type resolveInput struct {
	ID     uint64 `json:"id"`
	Reopen bool   `json:"reopen,omitempty"`
}

// addComments adds tools that work on the store itself, so they need no server.
func (s *server) addComments(served *sdk.Server) {
	writes := &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	addTool(served, &sdk.Tool{
		Name:        "list_comments",
		Description: "List the open review comments on a branch. Lines count in the files on disk if it is checked out.",
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}, s.listComments)
	addTool(served, &sdk.Tool{Name: "add_comment", Description: "Leave a review comment for the user.", Annotations: writes}, s.addComment)
	addTool(served, &sdk.Tool{Name: "reply_comment", Description: "Reply to a review comment.", Annotations: writes}, s.replyComment)
	addTool(served, &sdk.Tool{Name: "resolve_comment", Description: "Resolve a review comment once it is dealt with.", Annotations: writes}, s.resolveComment)
}

// listedComment leaves out what an agent would pay for and not use.
type listedComment struct {
	ID uint64 `json:"id"`
	comments.Place
	Type     comments.Type `json:"type"`
	Resolved bool          `json:"resolved,omitempty"`
	Snippet  string        `json:"snippet,omitempty"`
	listedPost
	Replies []listedPost `json:"replies,omitempty"`
}

type listedPost struct {
	Author string `json:"author"`
	Body   string `json:"body"`
}

func (s *server) listComments(ctx context.Context, _ *sdk.CallToolRequest, input listCommentsInput) ([]string, error) {
	return s.withChange(ctx, input.Branch, func(store comments.Store, branch string, change *gitsrc.Change) (string, error) {
		notes, err := store.Read(branch, change)
		if err != nil {
			return "", err
		}
		if !input.Resolved {
			notes.Threads = notes.Open()
		}
		listed := make([]listedComment, len(notes.Threads))
		for i, thread := range notes.Threads {
			listed[i] = listedComment{
				ID: thread.ID, Place: thread.Place, Type: thread.Type, Resolved: thread.Resolved,
				Snippet: secret.Redact(thread.Anchor.Snippet), listedPost: listedPost{thread.Author, secret.Redact(thread.Body)},
			}
			for _, reply := range thread.Replies {
				listed[i].Replies = append(listed[i].Replies, listedPost{reply.Author, secret.Redact(reply.Body)})
			}
		}
		return compact(struct {
			Branch   string          `json:"branch"`
			Summary  string          `json:"summary,omitempty"`
			Comments []listedComment `json:"comments"`
		}{branch, secret.Redact(notes.Summary), listed})
	})
}

func (s *server) addComment(ctx context.Context, _ *sdk.CallToolRequest, input addCommentInput) ([]string, error) {
	draft := comments.Draft{File: input.File, Line: input.Line, EndLine: input.EndLine, Type: comments.Type(input.Type), Body: input.Body}
	return s.withChange(ctx, input.Branch, func(store comments.Store, branch string, change *gitsrc.Change) (string, error) {
		comment, err := store.Add(branch, change, draft)
		return fmt.Sprintf("Added comment %d.", comment.ID), err
	})
}

func (s *server) replyComment(ctx context.Context, _ *sdk.CallToolRequest, input replyInput) ([]string, error) {
	return s.withStore(ctx, func(store comments.Store, _ *gitsrc.Repo) (string, error) {
		_, err := store.Reply(input.ID, "", input.Body)
		return "Replied.", err
	})
}

func (s *server) resolveComment(ctx context.Context, _ *sdk.CallToolRequest, input resolveInput) ([]string, error) {
	return s.withStore(ctx, func(store comments.Store, _ *gitsrc.Repo) (string, error) {
		_, err := store.Edit(input.ID, comments.Edit{Resolved: new(!input.Reopen)})
		return "Done.", err
	})
}

func (s *server) withStore(ctx context.Context, use func(comments.Store, *gitsrc.Repo) (string, error)) ([]string, error) {
	repo, err := gitsrc.Open(ctx, s.Dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	text, err := use(comments.StoreIn(repo.CommonDir), repo)
	return []string{text}, err
}

// withChange counts lines where the agent edits them, on disk, whichever scope
// the person is looking at.
func (s *server) withChange(ctx context.Context, branch string, use func(comments.Store, string, *gitsrc.Change) (string, error)) ([]string, error) {
	return s.withStore(ctx, func(store comments.Store, repo *gitsrc.Repo) (string, error) {
		target, err := comments.Choose(repo, comments.Selection{Branch: branch})
		if err == nil && target.CheckedOut {
			target, err = comments.Choose(repo, comments.Selection{Branch: branch, Scope: comments.Everything})
		}
		if err != nil {
			return "", err
		}
		change, err := repo.Compare(target.Spec)
		if err != nil {
			return "", err
		}
		return use(store, target.Branch, change)
	})
}
