package web

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"

	"review/cmd/internal/comments"
)

type notesView struct {
	comments.Notes
	// Rendered holds each post's Markdown by id, and the summary's under 0.
	Rendered map[uint64][]node `json:"rendered,omitempty"`
}

// textBody is a request that sets some Markdown.
type textBody struct {
	Body string `json:"body"`
}

func (s *Server) listComments(r *http.Request) (notesView, error) {
	shown, err := s.snapshot(r)
	if err != nil {
		return notesView{}, err
	}
	notes, err := shown.repository.Store.Read(shown.Branch, shown.change)
	if r.URL.Query().Get("open") == "true" {
		notes.Threads = notes.Open()
	}
	view := notesView{Notes: notes}
	if r.URL.Query().Get("rendered") == "true" {
		view.Rendered = map[uint64][]node{0: markdown(notes.Summary)}
		for _, thread := range notes.Threads {
			for _, post := range append([]comments.Post{thread.Post}, thread.Replies...) {
				view.Rendered[post.ID] = markdown(post.Body)
			}
		}
	}
	return view, err
}

func (s *Server) addComment(r *http.Request) (comments.Comment, error) {
	draft, err := decode[comments.Draft](r)
	if err != nil {
		return comments.Comment{}, err
	}
	shown, err := s.snapshot(r)
	if err != nil {
		return comments.Comment{}, err
	}
	return shown.repository.Store.Add(shown.Branch, shown.change, draft)
}

// postRef is the comment, and perhaps the reply, that a request's path names.
type postRef struct {
	store     comments.Store
	id, reply uint64
}

func (s *Server) postRef(r *http.Request) (postRef, error) {
	repository, err := s.repository(r)
	id, idErr := strconv.ParseUint(r.PathValue("id"), 10, 64)
	reply, replyErr := strconv.ParseUint(cmp.Or(r.PathValue("reply"), "0"), 10, 64)
	if idErr != nil || replyErr != nil {
		err = comments.Invalid("the ids of comments and replies are numbers")
	}
	return postRef{repository.Store, id, reply}, err
}

func (s *Server) editComment(r *http.Request) (comments.Comment, error) {
	ref, refErr := s.postRef(r)
	edit, err := decode[comments.Edit](r)
	if err := errors.Join(refErr, err); err != nil {
		return comments.Comment{}, err
	}
	return ref.store.Edit(ref.id, edit)
}

func (s *Server) deleteComment(r *http.Request) (done, error) {
	ref, err := s.postRef(r)
	if err != nil {
		return done{}, err
	}
	return done{}, ref.store.Delete(ref.id)
}

func (s *Server) addReply(r *http.Request) (comments.Comment, error) {
	ref, refErr := s.postRef(r)
	reply, err := decode[struct {
		textBody
		Author string `json:"author"`
	}](r)
	if err := errors.Join(refErr, err); err != nil {
		return comments.Comment{}, err
	}
	return ref.store.Reply(ref.id, reply.Author, reply.Body)
}

func (s *Server) editReply(r *http.Request) (comments.Comment, error) {
	ref, refErr := s.postRef(r)
	text, err := decode[textBody](r)
	if err := errors.Join(refErr, err); err != nil {
		return comments.Comment{}, err
	}
	return ref.store.EditReply(ref.id, ref.reply, text.Body)
}

func (s *Server) deleteReply(r *http.Request) (comments.Comment, error) {
	ref, err := s.postRef(r)
	if err != nil {
		return comments.Comment{}, err
	}
	return ref.store.DeleteReply(ref.id, ref.reply)
}

func (s *Server) setSummary(r *http.Request) (done, error) {
	text, err := decode[textBody](r)
	if err != nil {
		return done{}, err
	}
	shown, err := s.snapshot(r)
	if err != nil {
		return done{}, err
	}
	return done{}, shown.repository.Store.SetSummary(shown.Branch, text.Body)
}

func (s *Server) setReviewed(r *http.Request) (done, error) {
	tick, err := decode[struct {
		File     string `json:"file"`
		Reviewed bool   `json:"reviewed"`
	}](r)
	if err != nil {
		return done{}, err
	}
	shown, err := s.snapshot(r)
	if err != nil {
		return done{}, err
	}
	file, err := shown.file(tick.File)
	if err != nil {
		return done{}, err
	}
	return done{}, shown.repository.Store.SetReviewed(shown.Branch, file, tick.Reviewed)
}

func preview(r *http.Request) ([]node, error) {
	text, err := decode[textBody](r)
	if len(text.Body) > comments.MaxBodyBytes {
		return nil, comments.Invalid("the text is over the limit of %d bytes", comments.MaxBodyBytes)
	}
	return markdown(text.Body), err
}
