// Package heapfloor spares a short run its garbage collections. The collector
// first runs at 4 MB, and would run three times before main and often after.
//
// It imports nothing, so that Go initialises it ahead of the packages that allocate.
package heapfloor

// Floor is never written to, and so takes address space but no memory. The
// collector counts it as live, and lets the heap grow by as much.
var Floor []byte

// A declaration with a value would be laid out statically, outside the heap.
func init() { Floor = make([]byte, 32<<20) }
