//go:build cgo

package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	sitter "github.com/tree-sitter/go-tree-sitter"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// Available says whether this build has grammars.
const Available = true

var grammars = sync.OnceValue(func() map[string]func() *grammar {
	C.use_libc_allocator()
	return map[string]func() *grammar{
		"c":          lazily(c.Language),
		"cpp":        lazily(cpp.Language),
		"java":       lazily(java.Language),
		"javascript": lazily(javascript.Language),
		"kotlin":     lazily(kotlin.Language),
		"php":        lazily(php.LanguagePHP),
		"python":     lazily(python.Language),
		"ruby":       lazily(ruby.Language),
		"rust":       lazily(rust.Language),
		"tsx":        lazily(typescript.LanguageTSX),
		"typescript": lazily(typescript.LanguageTypescript),
	}
})

type grammar struct {
	names

	language unsafe.Pointer
}

func lazily(load func() unsafe.Pointer) func() *grammar {
	return sync.OnceValue(func() *grammar {
		g := &grammar{language: load()}
		language := sitter.NewLanguage(g.language)
		g.kinds = make([]string, language.NodeKindCount())
		for id := range uint16(len(g.kinds)) {
			if language.NodeKindIsNamed(id) {
				g.kinds[id] = language.NodeKindForId(id)
			}
		}
		g.fields = make([]string, language.FieldCount()+1)
		for id := range uint16(len(g.fields)) {
			g.fields[id] = language.FieldNameForId(id)
		}
		return g
	})
}

// Parse returns the tree of text, or nil if there is no grammar of that name or
// the parser gave up. It is safe for concurrent use.
func Parse(language, text string) *Tree {
	load := grammars()[language]
	if load == nil {
		return nil
	}
	g, length := load(), uint32(len(text))
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // without it Kotlin's scanner can loop for ever, out of the timeout's reach
	}
	source := C.CString(text)
	defer C.free(unsafe.Pointer(source))
	flat := C.parse_flat(g.language, source, C.uint32_t(len(text)))
	if flat.nodes == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(flat.nodes))
	records := slices.Clone(unsafe.Slice((*record)(unsafe.Pointer(flat.nodes)), flat.count))
	for i := range records {
		records[i].start, records[i].end = min(records[i].start, length), min(records[i].end, length)
	}
	return &Tree{Damaged: bool(flat.damaged), text: text, records: records, names: &g.names}
}
