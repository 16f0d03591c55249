// Package speed holds benchmarks that time the built binary, as its users run
// it, beside git and its peers. They print tables and assert no time. Each is
// skipped unless its flags name the repositories and peers that it needs.
package speed
