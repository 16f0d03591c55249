package analyzers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"review/analyzers/workspace"
	"review/criteria"
	"review/gitsrc"
	"review/report"
)

var cargo = tool{
	id:      "cargo",
	summary: "A Rust crate that the change touches does not compile, or Clippy reports an added line.",
	detail: "Runs `cargo clippy --all-targets`, or `cargo check` without Clippy, on each touched crate with its default features. " +
		"Errors are must-fix, and warnings consider. It needs trust, as cargo runs build scripts and procedural macros.",
	program: "cargo",
	install: "get it from https://rustup.rs",
	// Cargo writes its lock file, and build scripts write what they like.
	need:    workspace.Need{Writes: true, Borrows: isRust},
	handles: func(file *gitsrc.File) bool { return isRust(file.Path) || path.Base(file.Path) == "Cargo.toml" },
	units:   crates,
	executes: func(*gitsrc.Tree, unit) string {
		return "cargo runs the repository's build scripts and macros"
	},
	check: checkCargo,
}

func isRust(file string) bool { return hasExtension(file, ".rs") }

func crates(tree *gitsrc.Tree, files []*gitsrc.File, _ Options) (units []unit, gaps []report.Gap) {
	units, loose := byProject(files, func(folder string) string {
		if manifest := path.Join(folder, "Cargo.toml"); tree.Has(manifest) {
			return manifest
		}
		return ""
	})
	if len(loose) > 0 {
		gaps = append(gaps, report.Gap{Name: "cargo", Reason: "no Cargo.toml is above " + report.Some(loose)})
	}
	return units, gaps
}

func checkCargo(c *invocation) (found outcome, err error) {
	target := filepath.Join(c.folder.Scratch, "target")
	c.env = append(c.env, "CARGO_TARGET_DIR="+target, "CARGO_BUILD_BUILD_DIR="+target, "CARGO_TERM_COLOR=never")
	args := []string{"clippy", "--quiet", "--all-targets", "--keep-going", "--message-format=json"}
	out, err := c.exec(args...)
	if strings.Contains(out.stderr, "no such command") || strings.Contains(out.stderr, "'cargo-clippy' is not installed") {
		found.Caveats = append(found.Caveats, "ran `cargo check` only: add Clippy with `rustup component add clippy`")
		args[0] = "check"
		out, err = c.exec(args...)
	}
	tooOld := strings.Contains(out.stderr, "is not supported by the following package")
	if tooOld { // most code still builds with a slightly older compiler
		args = append(args, "--ignore-rust-version")
		out, err = c.exec(args...)
	}
	if err != nil {
		return found, err
	}
	latest := c.readCargo(out.stdout)
	deniedLint := func(d diagnostic) bool { return d.Severity == criteria.MustFix && d.Reach == ownLine }
	if args[0] == "clippy" && slices.ContainsFunc(latest, deniedLint) {
		// A denied lint, however old, stops cargo before the targets that depend on its own.
		if out, err = c.exec(append(args, "--", "--cap-lints=warn")...); err != nil {
			return found, err
		}
		found.Diagnostics, latest = slices.DeleteFunc(latest, func(d diagnostic) bool { return !deniedLint(d) }), c.readCargo(out.stdout)
	}
	const doesNotBuild = 101 // a higher status is a signal's, and the list is cut short
	if out.status > doesNotBuild || out.status != 0 && !slices.ContainsFunc(latest, func(d diagnostic) bool { return d.Severity == criteria.MustFix }) {
		return found, fmt.Errorf("%w; `cargo fetch` and `cargo check` must work first", c.crash(out))
	}
	for _, d := range latest {
		if tooOld && d.Code == notYetStable {
			return outcome{}, fmt.Errorf("%s needs a newer Rust: run `rustup update`", d.File)
		}
		if d.Code != needsNightly {
			found.Diagnostics = append(found.Diagnostics, d)
		} else if d.Reach == halting {
			found.Failed = append(found.Failed, d.File+" needs a nightly toolchain: name one in rust-toolchain.toml or RUSTUP_TOOLCHAIN")
		}
	}
	return found, nil
}

// Errors that blame the toolchain.
const (
	needsNightly = "E0554" // as benchmarks often do
	notYetStable = "E0658"
)

type cargoMessage struct {
	Reason string
	Target struct {
		Kind    []string
		SrcPath string `json:"src_path"`
	}
	Message rustcDiagnostic
}

type rustcDiagnostic struct {
	Level, Message string
	Code           struct{ Code string }
	Spans          []rustcSpan
	Children       []rustcDiagnostic
}

type rustcSpan struct {
	File        string `json:"file_name"`
	Line        int    `json:"line_start"`
	Primary     bool   `json:"is_primary"`
	Label       string
	Replacement string `json:"suggested_replacement"`
	Expansion   *struct{ Span rustcSpan }
}

// readCargo gives each diagnostic once, though each target repeats it.
func (c *invocation) readCargo(stdout string) (diagnostics []diagnostic) {
	seen := map[diagnostic]bool{}
	for line := range strings.Lines(stdout) {
		var said cargoMessage
		if json.Unmarshal([]byte(line), &said) != nil || said.Reason != "compiler-message" { // a macro may print, too
			continue
		}
		d, ok := c.fromRustc(said.Message, said.Target.SrcPath)
		// Nothing depends on these, so an error in one hides only that one.
		leaf := slices.ContainsFunc(said.Target.Kind, func(kind string) bool { return kind == "bench" || kind == "example" || kind == "test" })
		if d.Reach == halting && leaf && !slices.Contains(c.Files, c.fileOf(said.Target.SrcPath)) {
			d.Reach = anyLine
		}
		if ok && !seen[d] {
			seen[d] = true
			diagnostics = append(diagnostics, d)
		}
	}
	return diagnostics
}

func (c *invocation) fromRustc(said rustcDiagnostic, target string) (d diagnostic, ok bool) {
	d = diagnostic{Code: said.Code.Code, Severity: criteria.Consider, Message: said.Message}
	if said.Level == "error" {
		d.Code, d.Severity = cmp.Or(d.Code, "error"), criteria.MustFix
		if said.Code.Code == "" || strings.HasPrefix(d.Code, "E0") { // and so no lint
			d.Reach = halting
		}
	}
	for _, help := range said.Children {
		if help.Level == "help" && d.Fix == "" && !strings.Contains(help.Message, "further information") && !strings.HasPrefix(help.Message, "to override") {
			if d.Fix = help.Message; len(help.Spans) == 1 && help.Spans[0].Replacement != "" {
				d.Fix += ": `" + help.Spans[0].Replacement + "`"
			}
		}
	}
	at := slices.IndexFunc(said.Spans, func(s rustcSpan) bool { return s.Primary })
	if at < 0 {
		return d, said.Level == "error" && !strings.HasPrefix(said.Message, "aborting due to")
	}
	span := said.Spans[at]
	if span.Label != "" {
		d.Message += ": " + span.Label
	}
	for span.Expansion != nil && (d.Reach == halting || filepath.IsAbs(span.File)) { // to the macro's use
		span = span.Expansion.Span
	}
	d.File, d.Line = c.inCargoWorkspace(span.File, target), span.Line
	// What a dependency gets wrong is not the change's: cargo's own failure is reported.
	return d, c.tree.Has(d.File) && (said.Level == "error" || said.Level == "warning")
}

// inCargoWorkspace resolves a name that is relative to the root of the cargo
// workspace, which is a folder above the target with a manifest.
func (c *invocation) inCargoWorkspace(name, target string) string {
	if target = c.fileOf(target); !filepath.IsAbs(name) && filepath.IsLocal(target) {
		for _, folder := range upFrom(path.Dir(target)) {
			if strings.Contains(textOf(c.tree, path.Join(folder, "Cargo.toml")), "[workspace") {
				if file := path.Join(folder, filepath.ToSlash(name)); c.tree.Has(file) {
					return file
				}
			}
		}
	}
	return c.fileOf(name)
}
