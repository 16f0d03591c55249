package evidence

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// A file may know what it imports by a name of its own.

func (p place) alias(local string) (outline.Alias, bool) {
	for i := 0; p.outline != nil && i < len(p.outline.Aliases); i++ {
		if alias := p.outline.Aliases[i]; alias.Local == local {
			return alias, true
		}
	}
	return outline.Alias{}, false
}

// standsFor reports whether an alias of this file's is for a declaration. A name
// may be imported through the folder that holds its file.
func (p place) standsFor(alias outline.Alias, ref index.Ref) bool {
	if alias.Name == outline.Default {
		return isDefault(ref) && p.leadsTo(alias.From, ref.Path)
	}
	switch {
	case alias.Name != ref.Name || ownerOf(ref) != "" || ref.Path == p.path:
		return false
	case outline.Family(ref.Path) == "javascript" && (alias.Local == alias.Name || strings.HasPrefix(alias.From, ".")):
		return p.leadsTo(alias.From, ref.Path) || p.leadsTo(alias.From, path.Join(path.Dir(ref.Path), "index.js"))
	}
	return hasPart(alias.From, moduleOf(ref.Path)) || hasPart(alias.From, path.Base(path.Dir(ref.Path)))
}

// namesModule reports whether a qualifier is an alias of a declaration's module.
func (p place) namesModule(qualifier string, ref index.Ref) bool {
	alias, ok := p.alias(qualifier)
	if ok && isGoRoot(ref.Path) { // its import path has no folder to go by
		return hasPart(alias.From, ref.Outline.Package)
	}
	return ok && (alias.Name == moduleOf(ref.Path) || (alias.Name == "*" || alias.Name == outline.Default) && p.leadsTo(alias.From, ref.Path))
}

func isGoRoot(file string) bool { return outline.Language(file) == "go" && path.Dir(file) == "." }

// leadsTo reports whether an import's path is a file's, or in Go its folder's.
func (p place) leadsTo(from, file string) bool {
	if outline.Language(file) == "go" {
		return strings.HasSuffix(from, "/"+path.Dir(file))
	}
	if strings.HasPrefix(from, ".") {
		return modulePath(path.Join(path.Dir(p.path), from)) == modulePath(file)
	}
	// The first part may be a root that the build defines, such as @ or ~. Alone, it is a package.
	_, rest, hasRoot := strings.Cut(from, "/")
	module := modulePath(file)
	return hasRoot && (strings.HasSuffix(module, modulePath(rest)) || strings.HasSuffix(module, modulePath(rest)+"/src")) // a workspace's package
}

// modulePath is the same for a script's path and for the ways to import it.
func modulePath(name string) string {
	if outline.Family(name) == "javascript" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(strings.TrimSuffix("/"+name, "/."), "/index")
}

func scriptName(file string) string { return path.Base(modulePath(file)) }

func isDefault(ref index.Ref) bool { return ref.Symbol() == ref.Outline.Default }

// aliased returns what a name stands for, if it is an alias. A folder's index may have renamed it.
func (s *Source) aliased(p place, local string) []index.Ref {
	refs := s.importedAs(p, local)
	if alias, ok := p.alias(local); ok && len(refs) == 0 && alias.Name != outline.Default && outline.Family(p.path) == "javascript" {
		for _, barrel := range s.barrels(s.After.Mentioning(alias.Name), func(file string) bool { return p.leadsTo(alias.From, file) }) {
			refs = append(refs, s.importedAs(barrel, alias.Name)...)
		}
	}
	return refs
}

// barrels returns those of the files that are a folder's index, and are wanted.
func (s *Source) barrels(files []string, wanted func(file string) bool) []place {
	files = slices.DeleteFunc(files, func(file string) bool {
		return !strings.HasPrefix(path.Base(file), "index.") || outline.Family(file) != "javascript" || !wanted(file)
	})
	return s.authored(files[:min(len(files), maxDeclaringFiles)])
}

func (s *Source) importedAs(p place, local string) []index.Ref {
	var refs []index.Ref
	switch alias, ok := p.alias(local); {
	case !ok:
		return nil
	case alias.Name == outline.Default:
		files := slices.DeleteFunc(slices.Clone(s.defaulting()[scriptName(path.Join(path.Dir(p.path), alias.From))]), func(file string) bool { return !p.leadsTo(alias.From, file) })
		refs = s.After.Decls(nearest(files, maxDeclaringFiles, p.nearness), func(*outline.Decl) bool { return true })
	default:
		refs = slices.Clone(s.candidates(p, alias.Name))
	}
	return slices.DeleteFunc(refs, func(ref index.Ref) bool { return p.aliasOf(ref) != local })
}

// aliasOf returns the name that this file imports a declaration under, or "".
func (p place) aliasOf(ref index.Ref) string {
	for i := 0; p.outline != nil && i < len(p.outline.Aliases); i++ {
		if alias := p.outline.Aliases[i]; p.standsFor(alias, ref) {
			return alias.Local
		}
	}
	return ""
}

// isNameless reports whether importers can know a declaration only as its file's default.
func isNameless(ref index.Ref) bool {
	return isDefault(ref) && (ref.Name == outline.Default || ref.Owner != "")
}

// mayUse returns the files that name a declaration or, if it is a default, its module.
func (s *Source) mayUse(target index.Ref) (files []string) {
	if !isNameless(target) {
		files = s.After.Mentioning(target.BareName())
	}
	if !isDefault(target) {
		return files
	}
	// A module's name may be a common word, so only those that import it may crowd the others.
	importers := slices.DeleteFunc(s.mentioningModule(target.Path), func(file string) bool {
		_, known := slices.BinarySearch(files, file)
		return known
	})
	for _, p := range s.authored(nearest(importers, maxCallerFiles, place{path: target.Path}.nearness)) {
		if p.aliasOf(target) != "" {
			files = append(files, p.path)
		}
	}
	return files
}

// mentioningModule returns the files that hold the rarest word of a file's name.
func (s *Source) mentioningModule(file string) (files []string) {
	for word := range outline.Identifiers(moduleOf(file)) {
		if mentioning := s.After.Mentioning(word); files == nil || len(mentioning) < len(files) {
			files = mentioning
		}
	}
	return files
}

// ownerOf is a declaration's type. The members of CommonJS's exports have none.
func ownerOf(ref index.Ref) string {
	if ref.Owner == "exports" {
		return ""
	}
	return ref.Owner
}

// standIns returns what other files know a function by: a constant that only wraps
// it, as Price = memo(PurePrice) does, or the new name that an index above it gives it.
func (s *Source) standIns(ref index.Ref) (refs []index.Ref) {
	if outline.Family(ref.Path) != "javascript" {
		return nil
	}
	isAbove := func(file string) bool {
		return strings.HasPrefix("/"+ref.Path, strings.TrimSuffix(modulePath(file), "/")+"/")
	}
	for _, barrel := range s.barrels(s.mayUse(ref), isAbove) {
		if name := barrel.aliasOf(ref); name != "" && (name != ref.Name || isDefault(ref)) {
			refs = append(refs, index.Ref{Path: barrel.path, Outline: barrel.outline, Decl: &outline.Decl{Name: name, Kind: outline.Const}})
		}
	}
	for i := 0; ref.Kind == outline.Func && i < len(ref.Outline.Decls); i++ {
		if other := (index.Ref{Path: ref.Path, Outline: ref.Outline, Decl: &ref.Outline.Decls[i]}); s.wraps(other) == ref.Name {
			refs = append(refs, other)
		}
	}
	return refs
}

// wraps returns the name that a script's one-line constant passes to a call, or "".
func (s *Source) wraps(ref index.Ref) string {
	if ref.Kind != outline.Const || ref.Start != ref.End || len(ref.Calls) == 0 || outline.Family(ref.Path) != "javascript" {
		return ""
	}
	lines := s.Lines(s.After, ref.Path)
	if ref.Line > len(lines) {
		return ""
	}
	line := lines[ref.Line-1]
	name, _, _ := strings.Cut(line[strings.LastIndexByte(line, '(')+1:], ",")
	return strings.TrimRight(name, "); ")
}

// usesBare reports whether a line has a name with no qualifier.
func usesBare(line, name string) bool {
	for u := range usesIn(line) {
		if u.name == name && u.qualifier == "" {
			return true
		}
	}
	return false
}
