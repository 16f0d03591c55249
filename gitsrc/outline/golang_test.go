package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// summary prints each declaration as "kind symbol docStart:start-end".
func summary(o *Outline) []string {
	var lines []string
	for _, decl := range o.Decls {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %d:%d-%d %s", decl.Kind, decl.Symbol(), decl.DocStart, decl.Start, decl.End, decl.Value)))
	}
	return lines
}

func TestGoDeclarations(t *testing.T) {
	got := Parse("a_test.go", `package a
// Limit is small.
const Limit = 3
type T[K any] struct{}
//line other.go:100
func (t *T[K]) Run() { step(); x.step(); other() }
func TestRun(t *testing.T) {
}
`)
	want := []string{"const Limit 2:3-3 3", "type T 4:4-4", "method T.Run 5:6-6", "test TestRun 7:7-8"}
	if !slices.Equal(summary(got), want) {
		t.Errorf("got %q, want %q", summary(got), want)
	}
	if calls := got.Decls[2].Calls; !slices.Equal(calls, []string{"other", "step"}) {
		t.Errorf("calls = %q", calls)
	}
}
