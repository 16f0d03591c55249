package analyzers

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/gitsrc/child"
)

// permit finds the program and its environment, or says why it may not run.
func (c *invocation) permit() error {
	c.env = append(child.WithoutKeys(child.Command(c.ctx, c.tool.program).Env), c.tool.env...)
	own, search := c.installedInProject(c.tool.installedAt), os.Getenv("PATH")
	if !c.trusted {
		search = c.outsideRepository(search)
		c.env = append(c.env, "PATH="+search, "PYTHONPATH="+c.outsideRepository(os.Getenv("PYTHONPATH")))
	}
	c.program = lookIn(filepath.SplitList(search), c.tool.program)
	switch {
	case c.trusted && own != "":
		c.program = own
	case c.program == "" && own != "":
		return needsTrust(fmt.Sprintf("the only %s is the one installed in the repository", c.tool.program))
	case c.program == "":
		return unavailable(fmt.Sprintf("%s is not on the PATH: %s", c.tool.program, c.tool.install))
	}
	if because := c.executes(); because != "" && !c.trusted {
		return needsTrust(because)
	}
	return nil
}

// executes says how the run would execute the repository's code.
func (c *invocation) executes() string {
	for _, folder := range upFrom(c.Dir) {
		// The shims of asdf and mise obey this file.
		if file := path.Join(folder, ".tool-versions"); c.tree != nil && strings.Contains(textOf(c.tree, file), "path:") {
			return file + " can choose a program of the repository's"
		}
	}
	if c.tool.executes == nil {
		return ""
	}
	return c.tool.executes(c.tree, c.unit)
}

// installedInProject returns the nearest of the programs in the working tree,
// from the unit's folder up, or "".
func (c *invocation) installedInProject(programs []string) string {
	if c.repo == nil || c.repo.Root == "" {
		return ""
	}
	for _, folder := range upFrom(c.Dir) {
		for _, program := range programs {
			if found := lookIn([]string{filepath.Join(c.repo.Root, folder)}, program); found != "" {
				return found
			}
		}
	}
	return ""
}

func lookIn(folders []string, program string) string {
	for _, folder := range folders {
		if found, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(found) {
			return found
		}
	}
	return ""
}

// outsideRepository removes from a search path the folders that the repository
// fills, which npm and husky put there unasked. A virtual environment that the
// user has activated stays.
func (c *invocation) outsideRepository(search string) string {
	return strings.Join(slices.DeleteFunc(filepath.SplitList(search), func(folder string) bool {
		if !filepath.IsAbs(folder) {
			return true
		}
		if c.repo == nil || c.repo.Root == "" {
			return false
		}
		resolved, _ := filepath.EvalSymlinks(folder) // a missing folder holds nothing
		inside, err := filepath.Rel(c.repo.Root, resolved)
		if err != nil || !filepath.IsLocal(inside) {
			return false
		}
		tracked, err := c.tree.List(filepath.ToSlash(inside))
		return err != nil || len(tracked) > 0 || strings.Contains(inside, "node_modules")
	}), string(filepath.ListSeparator))
}
