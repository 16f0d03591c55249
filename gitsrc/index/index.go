// Package index answers questions about a whole tree at a cost that follows the
// change: where a name is declared or mentioned, and whether a body exists.
//
// Each blob is studied once, whichever branch or worktree it turns up in. A
// snapshot inverts the studies of one stored tree into small shards, so that a
// look-up loads one. Any other tree is a snapshot and the files that differ.
package index

import (
	"slices"
	"strconv"
	"sync"

	"review/gitsrc"
	"review/gitsrc/outline"
)

// Index is the view of one tree. It does no work until the first look-up, and
// is safe for concurrent use. A look-up that cannot read the repository finds
// nothing and sets Library.Err.
type Index struct {
	Tree *gitsrc.Tree

	library *Library
	view    func() *view
	// sketches lets a file with no parser have its sketch for an outline.
	sketches bool
}

// view is a snapshot and what differs from it.
type view struct {
	snapshot *snapshot
	differs  map[string]bool
	files    []string
	terms    []termSet // of each of files
}

// Ref is a declaration in a file that people write: never a generated or
// vendored one.
type Ref struct {
	Path    string
	Outline *outline.Outline
	*outline.Decl
}

// Is reports whether two references into one tree are to the same declaration.
func (r Ref) Is(other Ref) bool {
	return r.Path == other.Path && r.Line == other.Line && r.Name == other.Name
}

// Index returns the view of a tree.
func (l *Library) Index(tree *gitsrc.Tree) *Index {
	x := &Index{Tree: tree, library: l}
	x.view = sync.OnceValue(func() *view {
		v, err := l.viewOf(tree)
		l.fail(err)
		return v
	})
	return x
}

func (x *Index) withSketches() *Index {
	sketched := *x
	sketched.sketches = true
	return &sketched
}

func (l *Library) viewOf(tree *gitsrc.Tree) (*view, error) {
	snapshot, err := l.snapshotNear(tree.Stored)
	if err != nil {
		return nil, err
	}
	entries, err := tree.Since(snapshot.Tree)
	if err != nil {
		return nil, err
	}
	v := &view{snapshot: snapshot, differs: make(map[string]bool, len(entries))}
	for _, entry := range entries {
		v.differs[entry.Path] = true
	}
	entries = slices.DeleteFunc(entries, isNoFile)
	v.files = pathsOf(entries)
	v.terms, err = l.rememberedTerms(entries)
	return v, err
}

// holding returns the files that have a term, sorted.
func (x *Index) holding(t term) []string {
	v := x.view()
	if v == nil {
		return nil
	}
	files, err := v.snapshot.holding(t)
	x.library.fail(err)
	files = slices.DeleteFunc(files, func(file string) bool { return v.differs[file] })
	for i, terms := range v.terms {
		if terms.has(t) {
			files = append(files, v.files[i])
		}
	}
	slices.Sort(files)
	return files
}

// Mentioning returns the text files, generated and vendored ones too, that hold
// the word (a run of letters, digits and underscores), in code or in a comment.
// Words are hashed, so very rarely a file that lacks it is listed.
func (x *Index) Mentioning(word string) []string { return x.holding(termOf(mentions, word)) }

// Naming returns the files that declare a name of which word, in lower case, is
// one of the outline.Words.
func (x *Index) Naming(word string) []string { return x.holding(termOf(namesWith, word)) }

// Declaring returns the files that declare the bare name. It loads no outline,
// so use it to choose among the files of a name that may be common.
func (x *Index) Declaring(name string) []string {
	files := x.holding(termOf(declares, name))
	if x.sketches {
		files = append(files, x.holding(termOf(mayDeclare, name))...)
		slices.Sort(files)
	}
	return slices.Compact(files)
}

// Valued returns the constants and variables that are set to the literal.
func (x *Index) Valued(literal string) []Ref {
	return x.Decls(x.holding(termOf(hasValue, literal)), func(d *outline.Decl) bool { return d.Value == literal })
}

// SameShape returns the functions with decl's shape, which those with its very
// body have too. Decl is among them if it is in this tree.
func (x *Index) SameShape(decl *outline.Decl) []Ref {
	files := x.holding(termOf(hasShape, strconv.FormatUint(decl.Shape, 16)))
	return x.Decls(files, func(d *outline.Decl) bool { return d.Shape == decl.Shape })
}

// Decls returns the declarations in the files that match.
func (x *Index) Decls(files []string, match func(*outline.Decl) bool) []Ref {
	var refs []Ref
	for i, o := range x.Outlines(files) {
		for d := 0; o != nil && d < len(o.Decls); d++ {
			if match(&o.Decls[d]) {
				refs = append(refs, Ref{files[i], o, &o.Decls[d]})
			}
		}
	}
	return refs
}

// Outline returns a file's outline, or nil if the file is missing, generated,
// vendored, or has no parser. Callers must not change it.
func (x *Index) Outline(file string) *outline.Outline { return x.Outlines([]string{file})[0] }

// Outlines is Outline for many files, with one read of the cache.
func (x *Index) Outlines(files []string) []*outline.Outline {
	entries := make([]gitsrc.Entry, len(files))
	for i, file := range files {
		notAuthored, err := x.Tree.NotAuthored(file, "")
		if err == nil && notAuthored == "" {
			entries[i], err = x.Tree.Entry(file)
		}
		x.library.fail(err)
	}
	outlines := make([]*outline.Outline, len(files))
	for i, found := range x.library.outlinesOf(entries, x.sketches) {
		if !found.Generated {
			outlines[i] = found.Outline
		}
	}
	return outlines
}

// Lines returns a file's lines, or none if it is missing, binary or too large.
// Callers must not change them.
func (x *Index) Lines(file string) []string {
	entry, err := x.Tree.Entry(file)
	x.library.fail(err)
	return x.library.linesOf(entry)
}

func isNoFile(entry gitsrc.Entry) bool { return !entry.Mode.IsFile() }

func pathsOf(entries []gitsrc.Entry) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths
}
