package evidence

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc/outline"
	"review/textdiff"
)

// A single-file component is used by a tag with its file's
// name. What the two sides share is its props and events.

const maxPropsLines = 30

func declaresProps(line string) bool {
	return textdiff.HoldsAny(line, "props:", "emits:", "defineprops", "defineemits", "$props(", "astro.props", "interface props", "export let ")
}

// opensBinding reports whether markup ends in an attribute whose value is code, as @click= is.
func opensBinding(markup string) bool {
	attribute := markup[strings.LastIndexAny(markup, " \t")+1:]
	return len(attribute) > len(":=") && strings.HasSuffix(attribute, "=") && (attribute[0] == '@' || attribute[0] == ':' || strings.HasPrefix(attribute, "v-"))
}

// opensTag reports whether a line has <PriceTag or <price-tag for the file PriceTag.vue.
func opensTag(line, file string) bool {
	plain := func(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "") }
	return slices.ContainsFunc(strings.Split(line, "<")[1:], func(tag string) bool {
		if end := strings.IndexAny(tag, " \t/>"); end >= 0 {
			tag = tag[:end]
		}
		return plain(tag) == plain(moduleOf(file))
	})
}

// parents returns the unchanged tags that use a component whose props an edit changes.
func (s *Source) parents(edit Edit) (tags []Excerpt) {
	if !outline.IsComponent(edit.Path) || edit.File.Created() || !slices.ContainsFunc(edit.Lines, func(line Line) bool { return declaresProps(line.Text) }) {
		return nil
	}
	name := moduleOf(edit.Path)
	for _, file := range nearest(s.mentioningModule(edit.Path), maxCallerFiles, place{path: edit.Path}.nearness) {
		lines := s.Lines(s.After, file)
		at := 1 + slices.IndexFunc(lines, func(line string) bool { return opensTag(line, edit.Path) })
		if changed := s.File(file); at > 0 && file != edit.Path && (changed == nil || !changed.Adds(at)) {
			tags = append(tags, Excerpt{Path: file, Role: "uses " + name, Lines: pick(lines, at, at+afterCall, nil)})
		}
	}
	return tags[:min(len(tags), maxCallers)]
}

// children returns the props of the imported components whose tags an edit changes.
func (s *Source) children(edit Edit) (props []Excerpt) {
	if !outline.IsComponent(edit.Path) {
		return nil
	}
	var near []string
	for at, line := range edit.Lines {
		if slices.ContainsFunc(edit.Lines[at:min(at+nearUse, len(edit.Lines))], Line.Changed) {
			near = append(near, line.Text)
		}
	}
	for _, line := range s.side(&edit.File.New) {
		quoted := strings.FieldsFunc(line, func(r rune) bool { return r == '"' || r == '\'' })
		if len(quoted) < 2 || !isImport(line) || !outline.IsComponent(quoted[1]) || !slices.ContainsFunc(near, func(line string) bool { return opensTag(line, quoted[1]) }) {
			continue
		}
		file, lines := s.imported(edit.Path, quoted[1])
		if first := 1 + slices.IndexFunc(lines, declaresProps); first > 0 {
			last := first
			for last < min(len(lines), first+maxPropsLines) && (declaresProps(lines[last]) || textdiff.Indent(lines[last]) > textdiff.Indent(lines[first-1])) {
				last++
			}
			props = append(props, Excerpt{Path: file, Lines: pick(lines, first, last, nil)})
		}
	}
	return props
}

// imported finds the file at an import's path. A root such as @ is taken for a
// folder above the importer.
func (s *Source) imported(importer, from string) (file string, lines []string) {
	if !strings.HasPrefix(from, ".") {
		_, from, _ = strings.Cut(from, "/")
	}
	for folder := importer; folder != "." && lines == nil; {
		folder = path.Dir(folder)
		file = path.Join(folder, from)
		lines = s.Lines(s.After, file)
	}
	return file, lines
}
