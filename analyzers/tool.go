package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"review/analyzers/workspace"
	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/outline"
	"review/report"
)

// tool describes an outside program: when it applies, how it is run and how
// its output is read. The runner does the rest.
type tool struct {
	id, summary, detail string
	// program is looked for on the PATH, and install says how to get it there.
	program, install string
	// env is added to the environment of every call.
	env []string
	// versionFlag makes it print its version, if --version does not.
	versionFlag string
	// installedAt lists where a project keeps its own copy of the program,
	// which is preferred but needs trust.
	installedAt []string
	need        workspace.Need

	// handles reports whether a changed file concerns the tool.
	handles func(*gitsrc.File) bool
	// units divides those files among runs, and names those that no run reads.
	// Nil makes one unit of all that still exist.
	units func(tree *gitsrc.Tree, files []*gitsrc.File, options Options) ([]unit, []report.Gap)
	// executes says how a run would execute the repository's code, or returns "".
	executes func(tree *gitsrc.Tree, u unit) string
	// outside lists files beyond the repository whose change alters the results.
	outside func(*invocation) []string
	// check runs the program on one unit and reads its output.
	check func(*invocation) (outcome, error)
}

// unit is a project, a package or a list of files that one run reads.
type unit struct {
	Dir    string // from the root, which is "."
	Config string // the file that makes Dir a project, if any
	Files  []string
	// Recheck means that Files have errors after the change, and are read before
	// it whatever the project's settings select.
	Recheck bool
	// Remote names rules that are fetched, so that results cannot be stored.
	Remote string
}

// leftOut is why a unit is not read when its settings select none of its files.
func (u unit) leftOut(files []string) error {
	return unavailable(fmt.Sprintf("%s leaves out %s", u.Config, report.Some(files)))
}

// outcome is what a run found, and what it could not do.
type outcome struct {
	Diagnostics []diagnostic
	Caveats     []string // what a run that otherwise worked did not check
	Failed      []string // what makes the review incomplete
}

// diagnostic is one thing that a tool said.
type diagnostic struct {
	Code         string
	Severity     criteria.Severity
	File         string // from the root; "" if the tool gave no position
	Line         int
	LastLine     int // set if the fault may be on any line up to this one
	Message, Fix string
	Reach        reach
}

// reach says how far a diagnostic's cause and effects may lie from its line.
type reach int

const (
	// ownLine is a lint, which counts only on an added line.
	ownLine reach = iota
	// anyLine is a type error, which an edit elsewhere may have caused.
	anyLine
	// halting is a compile error that also kept the tool from reading on.
	halting
)

func (t *tool) finding(d diagnostic) report.Finding {
	return report.Finding{
		Job: criteria.Static, Rule: strings.TrimSuffix(t.id+"/"+d.Code, "/"), Severity: d.Severity,
		File: d.File, Line: d.Line, Message: d.Message, Fix: d.Fix,
	}
}

// filesOf leaves out fixtures, which are often wrong on purpose.
func (t *tool) filesOf(change *gitsrc.Change) []*gitsrc.File {
	return slices.DeleteFunc(slices.Clone(change.Files), func(file *gitsrc.File) bool {
		return file.Skipped != "" || !t.handles(file) || outline.IsFixture(file.Path)
	})
}

// filesPerRun keeps a command line within the 32,000 characters of Windows.
const filesPerRun = 200

// inBatches is the units of a tool that reads each file on its own.
func inBatches(files []*gitsrc.File) []unit {
	var paths []string
	for _, file := range files {
		if len(file.Hunks) > 0 && !file.Deleted() {
			paths = append(paths, file.Path)
		}
	}
	var units []unit
	for batch := range slices.Chunk(paths, filesPerRun) {
		units = append(units, unit{Dir: ".", Files: batch})
	}
	return units
}

// byProject groups files under the nearest folder for which configIn returns a
// file. It returns apart the files with none, unless they are deleted.
func byProject(files []*gitsrc.File, configIn func(folder string) string) (units []unit, loose []string) {
	for _, file := range files {
		config := ""
		for _, folder := range upFrom(path.Dir(file.Path)) {
			if config = configIn(folder); config != "" {
				break
			}
		}
		at := slices.IndexFunc(units, func(u unit) bool { return u.Config == config })
		switch {
		case at >= 0:
			units[at].Files = append(units[at].Files, file.Path)
		case config != "":
			units = append(units, unit{Dir: path.Dir(config), Config: config, Files: []string{file.Path}})
		case !file.Deleted():
			loose = append(loose, file.Path)
		}
	}
	return units, loose
}

// upFrom lists a folder and those above it, up to the root.
func upFrom(folder string) []string {
	folders := []string{folder}
	for folder != "." {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// textOf is "" for a file that is missing. One that git cannot read fails the
// run when it is put on disk.
func textOf(tree *gitsrc.Tree, file string) string {
	text, _ := tree.Text(file)
	return text
}

func hasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}
