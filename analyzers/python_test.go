package analyzers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func TestRuffReadsTheReviewedContentAndFixesNothing(t *testing.T) {
	needs(t, "ruff")
	p := newProject(t, files{
		"ruff.toml": "fix = true\nexclude = ['old']\nlint.select = ['F', 'E711']\n",
		"a.py":      "import os\n",
	}, "ruff")
	p.Stage(files{"a.py": "import os\nimport re\nimport io  # noqa\n", "-b c.py": "\ufeffx = id == None\r\n", "old/c.py": "import os\n"})
	want := []string{"-b c.py:1 note ruff/E711", "a.py:2 consider ruff/F401: `re` imported but unused"}
	p.expect(want...)

	p.options.Fresh = true
	p.Write(files{"a.py": "fine = 1\n"})
	p.expect(want...)

	p.Git("commit", "-m", "faults")
	p.Commit("later", files{"-b c.py": ""})
	p.spec = gitsrc.Spec{Revision: "HEAD~"}
	p.expect(want...)
}

func TestRuffReportsASyntaxErrorThatARemovalCauses(t *testing.T) {
	needs(t, "ruff")
	p := newProject(t, files{"a.py": "if True:\n    pass\nx = 1\ny = 2\n"}, "ruff")
	p.Stage(files{"a.py": "if True:\nx = 1\ny = 2\n"})
	p.expect("a.py:2 must-fix ruff/invalid-syntax")
	p.Commit("broken", nil)
	p.Stage(files{"a.py": "if True:\nx = 1\ny = 3\n"})
	p.expect("failed ruff: stopped at an error that is older than the change: a.py:2")
	p.Stage(files{"ruff.toml": "line-length = 'long'\n"})
	p.expect("failed ruff: ruff gave no result (exit status 2)")
}

func TestMypyReportsNewErrorsAnywhereAndNoOldOnes(t *testing.T) {
	needs(t, "mypy", "ruff")
	p := newProject(t, files{
		"ruff.toml":       "lint.select = ['F']\n",
		"pkg/__init__.py": "\n",
		"pkg/lib.py":      "old: int = ''\ndef f(n: int) -> None: ...\n",
		"pkg/use.py":      "from pkg.lib import f\nf(1)\nold: str = 1\n",
	}, "mypy", "ruff")
	p.Stage(files{
		"pkg/lib.py":    "import not_installed\nold: int = ''\ndef f(n: str) -> None: ...\nnot_installed.g(unknown)\n",
		"a/conftest.py": "x: int = ''\n",
		"b/conftest.py": "items = []\n",
	})
	p.expect(
		"a/conftest.py:1 must-fix mypy/assignment",
		"pkg/lib.py:4 must-fix mypy/name-defined",
		"pkg/use.py:2 must-fix mypy/arg-type",
		"skipped mypy, in part: uses of not_installed were not checked",
	)
}

func TestMypyFollowsTheProjectsSettingsAndPluginsNeedTrust(t *testing.T) {
	needs(t, "mypy")
	ran := filepath.Join(t.TempDir(), "ran")
	p := newProject(t, files{
		"svc/pyproject.toml": "[tool.mypy]\nfiles = ['src']\nstrict = true\npretty = true\nplugins = ['plug.py']\njunit_xml = 'out.xml'\n",
		"svc/plug.py":        "from mypy.plugin import Plugin\nopen('" + ran + "', 'w')\ndef plugin(_): return Plugin\n",
	}, "mypy")
	p.Stage(files{"svc/src/a.py": "def f(n): ...\n", "svc/tests/a.py": "def f(n): ...\n"})
	p.expect("skipped mypy: svc/pyproject.toml sets junit_xml, which makes mypy run code or write files; allow that with --trust")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the plugin ran without trust")
	}
	p.options.Trusted = trusting
	p.expect("svc/src/a.py:1 must-fix mypy/no-untyped-def")
	p.Stage(files{"svc/src/a.py": ""})
	p.expect("skipped mypy: svc/pyproject.toml leaves out svc/tests/a.py")
	if _, err := os.Stat(ran); err != nil {
		t.Error("the plugin did not run with trust")
	}
}

func TestMypyKnowsTheOldErrorsOfAnExcludedImport(t *testing.T) {
	needs(t, "mypy")
	p := newProject(t, files{"mypy.ini": "[mypy]\nexclude = ^legacy\n", "legacy.py": "old: int = ''\n"}, "mypy")
	p.Stage(files{"a.py": "from legacy import old\nnew: str = old\n"})
	p.expect("a.py:2 must-fix mypy/assignment")
}

func TestMypyGuessesAgainInAProjectWithoutSettings(t *testing.T) {
	needs(t, "mypy")
	p := newProject(t, nil, "mypy")
	p.Stage(files{"ns/a.py": "from ns.b import f\nf('')\n", "ns/b.py": "type N = int\ndef f(n: N) -> None: ...\n"})
	p.expect("ns/a.py:2 must-fix mypy/arg-type")
	p.Stage(files{"my-service/__init__.py": "x = 1\n"})
	p.expect("skipped mypy: the project has no settings for mypy, which rejects its layout")
}

func TestRiskySettingsAreFoundHoweverTheyAreWritten(t *testing.T) {
	for text, want := range map[string]string{
		"[mypy]\nstrict = True\n[coverage:run]\nplugins = x\n": "",
		"[mypy]\n# plugins = x\nfiles = a_file.py\n":           "",
		"[mypy]\r\nPlugins : x\r\n":                            "plugins",
		"[mypy]\rplugins = x":                                  "plugins",
		"[DEFAULT]\nplugins = x\n[mypy]\n":                     "plugins",
		"[mypy]\nfiles = a\n  [other]\nplugins = x\n":          "plugins",
		"  [mypy]\n  python_executable = ./x\n":                "python_executable",
		"[mypy]\nhtml_report = /tmp/x\n":                       "html_report",
		"tool = {mypy = {\"plug\\u0069ns\" = 'x'}}":            "plugins",
		"tool.mypy.install_types = true":                       "install_types",
	} {
		config := fromINI(text)
		if strings.HasPrefix(text, "tool") {
			config = fromPyproject(text)
		}
		if got := config.riskySetting(); got != want || config == nil {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMypyExcludeMayBeVerbose(t *testing.T) {
	repo := gittest.New(t)
	repo.Stage(files{"setup.cfg": "[mypy]\nexclude = (?x)(\n    ^one\\.py$  # a note\n    | ^docs/\n  )\n"})
	excluded := readMypyConfig(repo.Resolve(gitsrc.Spec{}).New, "setup.cfg").excluded()
	for file, want := range map[string]bool{"one.py": true, "docs/a.py": true, "src/one.py": false} {
		if excluded(file) != want {
			t.Errorf("%s: excluded is %v", file, !want)
		}
	}
}

func FuzzINI(f *testing.F) {
	f.Add("files = a\n  b\n[x]")
	f.Fuzz(func(t *testing.T, text string) {
		config := fromINI(text + "\n[mypy]\nplugins = x\n")
		config.targets()
		config.excluded()
		if config.riskySetting() == "" {
			t.Errorf("%q hides the plugins after it", text)
		}
	})
}
