// Package syntax parses source text with tree-sitter and copies the tree into Go
// memory, so that reading it costs no cgo calls. A build without cgo has no grammars.
package syntax

import "iter"

// Tree is a syntax tree, stored in the order in which its nodes start.
type Tree struct {
	// Damaged says that the text has syntax errors.
	Damaged bool

	text    string
	records []record
	names   *names
}

// record has the layout of flat_node in flatten.h.
type record struct {
	start, end  uint32
	parent      uint32
	after       uint32 // the index of the first node that is not a descendant
	kind, field uint16
}

// names gives the meaning of a grammar's numbers.
type names struct {
	kinds  []string // empty for keywords and punctuation
	fields []string
}

// Node is a place in a tree. The zero Node stands for one that is absent: it
// has no kind, text or children, so lookups chain without tests.
type Node struct {
	tree  *Tree
	index uint32
}

// Root returns the node that holds all the others.
func (t *Tree) Root() Node { return Node{tree: t} }

func (n Node) record() record {
	if n.tree == nil {
		return record{}
	}
	return n.tree.records[n.index]
}

// Exists reports whether n is present.
func (n Node) Exists() bool { return n.tree != nil }

// Kind is the grammar's name for n. It is empty for keywords and punctuation.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if kind := int(n.record().kind); kind < len(n.tree.names.kinds) {
		return n.tree.names.kinds[kind]
	}
	return "ERROR"
}

// Role is the name of the field that n fills in its parent, if any.
func (n Node) Role() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.names.fields[n.record().field]
}

// Start is the offset of n's first byte.
func (n Node) Start() int { return int(n.record().start) }

// End is the offset after n's last byte.
func (n Node) End() int { return int(n.record().end) }

// Text is the source of n.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.Start():n.End()]
}

// IsLeaf reports whether n has no children.
func (n Node) IsLeaf() bool { return n.record().after <= n.index+1 }

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.record().parent}
}

// Tokens yields all the children of n, keywords and punctuation included.
func (n Node) Tokens() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.record().after; i < end; i = n.tree.records[i].after {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Children yields the children of n that have a kind.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Tokens() {
			if child.Kind() != "" && !yield(child) {
				return
			}
		}
	}
}

// First returns the first child that has a kind.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{}
}

// Last returns the last child that has a kind.
func (n Node) Last() Node {
	var last Node
	for child := range n.Children() {
		last = child
	}
	return last
}

// Child returns the child that has the earliest of the given names, as its
// field or as its kind.
func (n Node) Child(names ...string) Node {
	for _, name := range names {
		for child := range n.Tokens() {
			if child.Role() == name || child.Kind() == name {
				return child
			}
		}
	}
	return Node{}
}

// Previous returns the sibling before n.
func (n Node) Previous() Node {
	parent := n.record().parent
	if n.index <= parent+1 {
		return Node{}
	}
	previous := Node{n.tree, n.index - 1}
	for previous.record().parent != parent {
		previous = previous.Parent()
	}
	return previous
}
