package golang

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"review/analyzers/golang/load"
	"review/analyzers/golang/passes"
	"review/gitsrc"
	"review/report"
)

// target is a folder to examine.
type target struct {
	*load.Folder
	// changed is empty in an untouched importer, which is only type-checked.
	changed []*gitsrc.File
}

// targetAt returns the touched folder, or nil if the go command would not build
// it. The result names the files that are left out.
func (r *review) targetAt(dir string, changed []*gitsrc.File) (*target, report.Result) {
	var left report.Result
	leave := func(reason string, unless func(*gitsrc.File) bool) {
		for _, file := range changed {
			if !file.Deleted() && file.Skipped == "" && path.Dir(file.Path) == dir && load.IsSource(file.Path) && !unless(file) {
				left.Skipped = append(left.Skipped, report.Gap{Name: file.Path, Reason: "not compiled or vetted: " + reason})
			}
		}
	}
	folder, reason, err := r.folderAt(dir)
	if err != nil {
		return nil, r.stopped(err)
	}
	if folder == nil {
		leave(reason, func(*gitsrc.File) bool { return false })
		return nil, left
	}
	t, platform := &target{folder, changed}, folder.Toolchain()
	leave(fmt.Sprintf("it is not built for %s/%s with the present tags", platform.GOOS, platform.GOARCH), t.builds)
	return t, left
}

// builds reports whether this platform builds the changed file in this folder.
func (t *target) builds(changed *gitsrc.File) bool {
	return slices.ContainsFunc(t.Files, func(f *load.File) bool { return f.Name == changed.Path && f.Built })
}

// folderAt returns a folder, or the reason why it holds no package.
func (r *review) folderAt(dir string) (folder *load.Folder, reason string, err error) {
	if slices.Contains(strings.Split(dir, "/"), "testdata") {
		return nil, "it is test data", nil
	}
	module, err := r.loader.ModuleOf(dir)
	if module == nil {
		return nil, "there is no go.mod above it", err
	}
	for below := dir; below != module.Dir; below = path.Dir(below) {
		if name := path.Base(below); name[0] == '_' || name[0] == '.' || name == "vendor" {
			return nil, "the go command passes over " + name, nil
		}
	}
	folder, err = r.loader.Folder(module, dir)
	return folder, "", err
}

// addedTo returns the hunks that add lines to any of the files.
func (t *target) addedTo(files []*load.File) passes.Added {
	added := passes.Added{}
	for _, changed := range t.changed {
		if count, _ := changed.Counts(); count > 0 && changed.Skipped == "" &&
			slices.ContainsFunc(files, func(f *load.File) bool { return f.Name == changed.Path }) {
			added[changed.Path] = changed.Hunks
		}
	}
	return added
}
