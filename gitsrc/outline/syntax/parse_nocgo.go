//go:build !cgo

package syntax

// Available says whether this build has grammars.
const Available = false

// Parse returns nil, as the grammars need cgo.
func Parse(_, _ string) *Tree { return nil }
