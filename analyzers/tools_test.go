package analyzers

import (
	"regexp"
	"testing"
)

func crate(name, more string) string {
	return "[package]\nname = '" + name + "'\nversion = '0.1.0'\nedition = '2021'\n" + more
}

func TestCargoNeedsTrustAndReportsOnlyWhatIsNew(t *testing.T) {
	needs(t, "cargo", "cargo-clippy")
	const old = "pub fn old(n: u8) -> bool {\n    let unused = 1;\n    n == n\n}\n"
	p := newProject(t, files{
		"Cargo.toml":      "[workspace]\nmembers = ['a']\nresolver = '2'\n",
		"a/Cargo.toml":    crate("a", "rust-version = '1.999'\n"),
		"a/src/lib.rs":    old + "pub fn f(_: u8) {}\n",
		"a/benches/b.rs":  "#![feature(test)]\n",
		"a/examples/e.rs": "fn main() { long_broken() }\n",
		"a/src/main.rs":   "fn main() {\n    a::f(1);\n}\n",
	}, "cargo")
	p.Stage(files{"a/src/lib.rs": old + "pub fn f(_: &str) {\n    let spare = 1;\n}\npub fn g(n: u8) -> bool { n != n }\n"})
	p.expect("skipped cargo: cargo runs the repository's build scripts and macros; allow that with --trust")
	p.options.Trusted = trusting
	p.expect("a/src/lib.rs:6 consider cargo/unused_variables", "a/src/lib.rs:8 must-fix cargo/clippy::eq_op", "a/src/main.rs:2 must-fix cargo/E0308")
}

func TestCargoFailsWithoutItsDependencies(t *testing.T) {
	needs(t, "cargo")
	p := newProject(t, files{"Cargo.toml": crate("a", "[dependencies]\ngone = {path = 'gone'}\n")}, "cargo")
	p.options.Trusted = trusting
	p.Stage(files{"src/lib.rs": "pub use gone::f;\n"})
	p.expect("failed cargo: cargo gave no result (exit status 101)")
}

func TestShellcheck(t *testing.T) {
	needs(t, "shellcheck")
	p := newProject(t, files{
		".shellcheckrc": "disable=SC2164\n",
		"run":           "#!/usr/bin/env bash\necho $1\n",
		"if.sh":         "#!/bin/sh\nif true; then\n  echo\nfi\n",
		"fi.sh":         "#!/bin/sh\nif true; then\n  echo\nfi\n",
	}, "shellcheck")
	p.Stage(files{
		"run":     "#!/usr/bin/env bash\necho $1\necho $2\ncd /\n. ./lib.sh\nspare=1\nls $@\n",
		"if.sh":   "#!/bin/sh\nif true; then\n  echo\n",
		"fi.sh":   "#!/bin/sh\n  echo\nfi\n",
		"crlf.sh": "#!/bin/sh\r\necho\r\necho\r\n",
		"zsh.sh":  "#!/bin/zsh\necho $1\n",
	})
	p.expect(
		"crlf.sh:1 must-fix shellcheck/SC1017", "fi.sh:3 must-fix shellcheck/SC1089", "if.sh:2 must-fix shellcheck/SC1073",
		"run:3 note shellcheck/SC2086", "run:6 consider shellcheck/SC2034", "run:7 must-fix shellcheck/SC2068",
	)
}

func TestSemgrep(t *testing.T) {
	needs(t, "semgrep")
	p := newProject(t, files{
		".semgrep/rules.yml": `rules:
- {id: no-eval, pattern: eval(...), message: no eval, fix: pass, languages: [python], severity: ERROR}
- {id: no-shell, pattern: "run(..., shell=True)", message: no shell, languages: [python], severity: WARNING}
`,
		"a.py": "eval(1)\nrun(\n    x,\n)\n",
	}, "semgrep")
	p.Stage(files{"a.py": "eval(1)\nrun(\n    x,\n    shell=True,\n)\neval(2)\neval(3)  # nosemgrep\n"})
	p.expect("a.py:4 consider semgrep/no-shell: no shell", "a.py:6 must-fix semgrep/no-eval: no eval")
	p.Stage(files{".semgrep/rules.yml": "rules: [{id: half}]\n"})
	if result := p.review(t.Context()); len(result.Failed) == 0 {
		t.Errorf("broken rules gave %+v", result)
	}
}

func TestSurveyReadsEachRealToolsVersion(t *testing.T) {
	needs(t, "tsc", "ruff", "mypy", "cargo", "semgrep", "shellcheck")
	for _, status := range Survey(t.Context(), nil, nil, true) {
		if status.ID != odin.id && !regexp.MustCompile(`^\d+\.\d+\S* at `).MatchString(status.Detail) {
			t.Errorf("got %+v", status)
		}
	}
}

// No registry carries the Odin compiler, so a script prints what it does.
func TestOdinOutput(t *testing.T) {
	standIn(t, "odin", `[ "$*" = "check . -no-entry-point" ] || exit 2
exec >&2
echo "$PWD/old.odin(2:1) Error: Undeclared name: older"
printf '\tolder()\n\t^~~~^\n'
[ -e new.odin ] || exit 1
echo "$PWD/new.odin(1:9) Syntax Warning: a warning"
echo "$PWD/old.odin(3:1) Error: Too few arguments for 'f'"
echo "$PWD/old.odin(3:1) Warning: on an old line"
echo "Error: with no position"
exit 1`)
	p := newProject(t, files{"game/old.odin": "package game\nolder()\nf()\n"}, "odin-check")
	p.Stage(files{"game/new.odin": "package game\n"})
	p.expect(
		":0 must-fix odin-check: with no position",
		"game/new.odin:1 consider odin-check: a warning",
		"game/old.odin:3 must-fix odin-check: Too few arguments",
	)
}
