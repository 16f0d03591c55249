package analyzers

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// tsProject is a tsconfig as `tsc --showConfig` resolves it.
type tsProject struct {
	Files           []string
	References      []struct{ Path string }
	CompilerOptions struct {
		Composite bool
		Types     []string
	}

	config     string
	lists      map[string]bool
	referenced []*tsProject
}

// touchedProjects follows the unit's references, and returns the projects that
// list a changed file or refer to one that does.
func (c *invocation) touchedProjects() ([]*tsProject, error) {
	all := map[string]*tsProject{}
	if _, err := c.loadProject(c.Config, all); err != nil {
		return nil, err
	}
	projects := slices.SortedFunc(maps.Values(all), func(a, b *tsProject) int { return strings.Compare(a.config, b.config) })
	touched := map[*tsProject]bool{}
	for _, file := range c.Files {
		listed := slices.ContainsFunc(projects, func(p *tsProject) bool { return p.lists[file] })
		for _, p := range projects {
			// A file in no list is deleted, or only imported.
			touched[p] = touched[p] || p.lists[file] || !listed && slices.Contains(upFrom(path.Dir(file)), path.Dir(p.config))
		}
	}
	return slices.DeleteFunc(projects, func(p *tsProject) bool {
		dependsOnTouched := slices.ContainsFunc(p.referenced, func(other *tsProject) bool { return touched[other] })
		return len(p.Files) == 0 || !touched[p] && !dependsOnTouched
	}), nil
}

func (c *invocation) loadProject(config string, all map[string]*tsProject) (*tsProject, error) {
	if all[config] != nil {
		return all[config], nil
	}
	out, err := c.exec("--showConfig", "--pretty", "false", "--project", c.abs(config))
	if err != nil {
		return nil, err
	}
	project := &tsProject{config: config, lists: map[string]bool{}}
	if json.Unmarshal([]byte(out.stdout), project) != nil {
		const noInputs = "TS18003"
		if match := tscLine().FindStringSubmatch(out.stdout); match == nil {
			return nil, c.crash(out)
		} else if match[3] != noInputs {
			return nil, c.badConfig(config, diagnostic{Code: match[3], Message: match[4]})
		}
	}
	all[config] = project
	for _, file := range project.Files {
		project.lists[path.Join(path.Dir(config), file)] = true
	}
	for _, reference := range project.References {
		other := path.Join(path.Dir(config), reference.Path)
		if !c.tree.Has(other) {
			other = path.Join(other, "tsconfig.json")
		}
		if !c.tree.Has(other) || !c.mayOwnChange(other) {
			continue
		}
		loaded, err := c.loadProject(other, all)
		if err != nil {
			return nil, err
		}
		project.referenced = append(project.referenced, loaded)
	}
	return project, nil
}

// mayOwnChange spares a process for each project that lies in another folder.
func (c *invocation) mayOwnChange(config string) bool {
	return slices.ContainsFunc(c.Files, func(file string) bool { return slices.Contains(upFrom(path.Dir(file)), path.Dir(config)) })
}

// missingPackages lists what the package.json files above a project ask for
// and node_modules does not hold.
func (c *invocation) missingPackages(project *tsProject) (missing []string, anyInstalled bool) {
	folders := upFrom(path.Dir(project.config))
	for _, folder := range folders {
		var manifest struct{ Dependencies, DevDependencies map[string]string }
		_ = json.Unmarshal([]byte(textOf(c.tree, path.Join(folder, "package.json"))), &manifest) // without one, nothing is asked for
		missing = slices.AppendSeq(slices.AppendSeq(missing, maps.Keys(manifest.Dependencies)), maps.Keys(manifest.DevDependencies))
	}
	slices.Sort(missing)
	missing = slices.DeleteFunc(slices.Compact(missing), func(name string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool {
			_, err := os.Stat(filepath.Join(c.abs(folder), "node_modules", name))
			anyInstalled = anyInstalled || err == nil
			return err == nil
		})
	})
	return missing, anyInstalled
}

// packageOf returns the package in a specifier such as "@scope/name/file".
func packageOf(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// followsFromMissingTypes are the codes for an unknown module, name or member,
// an implicit any, and an expected error that does not come.
var followsFromMissingTypes = []string{
	"TS2304", "TS2307", "TS2339", "TS2347", "TS2503", "TS2552", "TS2571", "TS2578", "TS2580", "TS2581", "TS2582", "TS2583", "TS2584",
	"TS2591", "TS2592", "TS2593", "TS2664", "TS2688", "TS2792", "TS2867", "TS2868", "TS2874", "TS2875", "TS2882", "TS4112", "TS4113",
	"TS7006", "TS7016", "TS7017", "TS7019", "TS7026", "TS7031", "TS7053", "TS18046",
}

// withoutMissingModules drops the errors that may only mean that dependencies
// are not installed, and returns the packages that the changed files lack. A
// missing import affects its own file, and missing global types every file.
func (c *invocation) withoutMissingModules(project *tsProject, said []diagnostic) (kept []diagnostic, lacked []string) {
	missing, anyInstalled := c.missingPackages(project)
	affected := map[string]bool{}
	doubtful := func(d diagnostic) bool { return slices.Contains(followsFromMissingTypes, d.Code) }
	for _, d := range said {
		_, quoted, _ := strings.Cut(d.Message, "'")
		quoted, _, _ = strings.Cut(quoted, "'")
		// Only their frameworks' own checkers can read these.
		if d.Code == "TS2307" && hasExtension(quoted, ".vue", ".svelte", ".astro") {
			continue
		}
		if kept = append(kept, d); doubtful(d) && slices.Contains(missing, packageOf(quoted)) {
			if affected[d.File] = true; !anyInstalled || slices.Contains(c.Files, d.File) {
				lacked = append(lacked, packageOf(quoted))
			}
		}
	}
	types := project.CompilerOptions.Types
	global := slices.DeleteFunc(missing, func(name string) bool {
		byDefault := types == nil && strings.HasPrefix(name, "@types/")
		return !byDefault && !slices.ContainsFunc(types, func(entry string) bool { return namesTypes(entry, name) })
	})
	// With nothing installed, unknown types spread from file to file.
	everywhere := len(global) > 0 || !anyInstalled && len(affected) > 0
	kept = slices.DeleteFunc(kept, func(d diagnostic) bool { return doubtful(d) && (everywhere || affected[d.File]) })
	return kept, append(lacked, global...)
}

// namesTypes reports whether an entry of a tsconfig's types is in that package.
func namesTypes(entry, installed string) bool {
	return installed == packageOf(entry) || installed == "@types/"+entry
}
