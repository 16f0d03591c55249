package outline

import (
	"regexp"
	"sync"
)

// IsComponent reports whether a file holds markup and a script together, as a Vue file does.
func IsComponent(file string) bool { return listed("vue svelte astro", Language(file)) }

// scriptPattern matches a script element, or the one that opens an Astro file.
var scriptPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ms)\A\s*---$(.*?)^---|^\s*<script(?:"[^"]*"|[^>"])*>(.*?)</script>`)
})

// sketchComponent parses a component's scripts. It is only a sketch, as the
// markup may use what they declare, and is not read.
func sketchComponent(b *builder) {
	scripts, from := []byte(b.text), 0
	for _, found := range scriptPattern().FindAllStringSubmatchIndex(b.text, -1) {
		blank(scripts[from:max(found[2], found[4])])
		from = max(found[3], found[5])
	}
	blank(scripts[from:])
	b.text, b.grammar, b.language = string(scripts), "typescript", languageOf(".ts")
	parseTree(b)
	b.Sketch, b.Default = true, "" // importers get the component, and nothing that it declares
}
