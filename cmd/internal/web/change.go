package web

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	"review/cmd/internal/comments"
	"review/gitsrc"
)

const (
	// maxImageBytes is the most that gitsrc reads of any file.
	maxImageBytes = 16 << 20
	// maxShownLines of a diff take a browser about half a second to build.
	maxShownLines = 20_000
)

type changeView struct {
	comments.Target
	Snapshot   string        `json:"snapshot"`
	BaseCommit string        `json:"base_commit"`
	HeadCommit string        `json:"head_commit"`
	Files      []fileSummary `json:"files"`
}

// fileSummary is enough to list a file and to leave room for its diff.
type fileSummary struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path"`
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Hunks   int    `json:"hunks"`
	// Version changes with either side, and so tells the page what to redraw.
	Version string `json:"version"`
	Mode    string `json:"mode,omitempty"` // set if it changes
	Skipped string `json:"skipped,omitempty"`
	Image   bool   `json:"image,omitempty"`
}

func (s *Server) describeChange(r *http.Request) (changeView, error) {
	shown, err := s.snapshot(r)
	if err != nil {
		return changeView{}, err
	}
	view := changeView{shown.Target, shown.id, shown.change.Base, shown.change.Head, []fileSummary{}}
	for _, file := range shown.change.Files {
		view.Files = append(view.Files, summarise(file))
	}
	return view, nil
}

func summarise(file *gitsrc.File) fileSummary {
	summary := fileSummary{
		Path: file.Path, OldPath: file.Old.Path, Status: "modified", Skipped: file.Skipped,
		Version: fmt.Sprintf("%.12s-%.12s", file.Old.ID, file.New.ID),
		Image:   imageType(file.Path) != "" && (file.Old.Mode.IsFile() || file.New.Mode.IsFile()),
	}
	if summary.Added, summary.Removed = file.Counts(); fitsPage(file) {
		summary.Hunks = len(file.Hunks)
	}
	switch {
	case file.Created():
		summary.Status = "added"
	case file.Deleted():
		summary.Status = "deleted"
	case file.Old.Path != file.New.Path:
		summary.Status = "renamed"
	}
	if !file.Created() && !file.Deleted() && file.Old.Mode != file.New.Mode {
		summary.Mode = fmt.Sprintf("%o → %o", file.Old.Mode, file.New.Mode)
	}
	return summary
}

func fitsPage(file *gitsrc.File) bool {
	added, removed := file.Counts()
	return !file.Old.Shelved && !file.New.Shelved &&
		max(len(file.Old.Text), len(file.New.Text)) <= gitsrc.MaxFileBytes && added+removed <= maxShownLines
}

// fileView holds both sides whole, so that the page can colour comments and
// strings that open above a hunk, and expand context without asking again.
type fileView struct {
	Old   sideView `json:"old"`
	New   sideView `json:"new"`
	Hunks [][4]int `json:"hunks"` // old start and count, new start and count
}

type sideView struct {
	Lines []string       `json:"lines"`
	Words map[int][]span `json:"words"` // by line: the parts that changed
	// Target is where a symbolic link or a submodule points.
	Target string `json:"target,omitempty"`
}

func (s *Server) describeFile(r *http.Request) (fileView, error) {
	shown, err := s.snapshot(r)
	if err != nil {
		return fileView{}, err
	}
	file, err := shown.file(r.URL.Query().Get("path"))
	if err != nil {
		return fileView{}, err
	}
	view := fileView{Hunks: [][4]int{}}
	var oldErr, newErr error
	view.Old, oldErr = describeSide(shown.change.Repo, file.Old)
	view.New, newErr = describeSide(shown.change.Repo, file.New)
	if fitsPage(file) {
		view.Old.Lines, view.New.Lines = append(view.Old.Lines, file.Old.Lines...), append(view.New.Lines, file.New.Lines...)
		for _, hunk := range file.Hunks {
			view.Hunks = append(view.Hunks, [4]int{hunk.OldStart, hunk.OldCount, hunk.NewStart, hunk.NewCount})
			markWords(file, hunk, view.Old.Words, view.New.Words)
		}
	}
	return view, errors.Join(oldErr, newErr)
}

func describeSide(repo *gitsrc.Repo, side gitsrc.Side) (sideView, error) {
	view := sideView{Lines: []string{}, Words: map[int][]span{}}
	if side.Mode == gitsrc.Submodule {
		view.Target = side.ID
	}
	if side.Mode != gitsrc.Symlink {
		return view, nil
	}
	target, err := repo.Blob(side.Entry, gitsrc.MaxFileBytes)
	view.Target = string(target)
	return view, err
}

func imageType(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".png", ".gif", ".webp", ".avif", ".bmp", ".jpeg":
		return "image/" + extension[1:]
	case ".jpg":
		return "image/jpeg"
	case ".ico":
		return "image/x-icon"
	case ".svg":
		return "image/svg+xml"
	}
	return ""
}

func (s *Server) serveImage(w http.ResponseWriter, r *http.Request) error {
	shown, err := s.snapshot(r)
	if err != nil {
		return err
	}
	file, err := shown.file(r.URL.Query().Get("path"))
	if err != nil {
		return err
	}
	side := comments.Side(r.URL.Query().Get("side")).Of(file)
	if !side.Mode.IsFile() || imageType(side.Path) == "" {
		return comments.NotFound("%s is no image on that side", file.Path)
	}
	data, err := shown.change.Repo.Blob(side.Entry, maxImageBytes)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", imageType(side.Path))
	// An SVG that is opened in a tab of its own would be a document that knows
	// the token. As a download it never is; the sandbox is a second fence.
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	_, err = w.Write(data)
	return err
}
