package jobs

import (
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc/gittest"
	"review/report"
)

func TestCodeThatLeavesANewMemberOutIsShown(t *testing.T) {
	// The change adds what stands between the guillemets.
	for name, test := range map[string]struct{ file, declarations, user, uses string }{
		"a Go field": {
			"a.go", "package a\n\ntype Hooks struct {\n\tcreates []Hook\n\tupdates []Hook\n«\trowQueries []Hook\n»}\n",
			"b.go", "package a\n\nfunc clone(h Hooks) Hooks { return Hooks{creates: h.creates, updates: h.updates, wanted: 1} }\n",
		},
		"a Go constant": {
			"a.go", "package a\n\nconst (\n\tRoleAdmin Role = iota\n\tRoleGuest\n«\tRoleAuditor\n»)\n",
			"b.go", "package a\n\nfunc title(r Role) string {\n\tswitch r {\n\tcase RoleAdmin, RoleGuest:\n\t\treturn wanted\n\t}\n\tpanic(r)\n}\n",
		},
		"a Go constant of one word": {
			"a.go", "package a\n\nconst (\n\tRed Colour = iota\n\tGreen\n«\tBlue\n»)\n",
			"b.go", "package a\n\nvar names = map[Colour]string{Red: wanted, Green: wanted}\n",
		},
		"a Python case": {
			"a.py", "class State(Enum):\n    QUEUED = 1\n    RUNNING = 2\n«    CANCELLED = 3\n»",
			"b.py", "def icon(s):\n    return wanted if s in (State.QUEUED, State.RUNNING) else None\n",
		},
		"a C# property": {
			"A.cs", "class Box\n{\n    public int Größe { get; set; }\n\n    public int Weight { get; set; }\n«\n    public int Höhe { get; set; }\n»}\n",
			"B.cs", "class B\n{\n    Box Copy(Box b) => new Box { Größe = b.Größe, Weight = wanted };\n}\n",
		},
		"a C flag": {
			"a.h", "#define SPAWN_SET_UID 1\n\n#define SPAWN_DETACHED 2\n\n«#define SPAWN_HIDDEN 4\n»",
			"b.c", "int spawn(int flags) {\n  assert(!(flags & ~(SPAWN_SET_UID | SPAWN_DETACHED)));\n  return wanted();\n}\n",
		},
		"a Java field": {
			"Format.java", "class Format {\n  private final Map<String, Mode> quoteModes = null;\n  private char delimiter;\n«  private String nullString;\n»}\n",
			"Same.java", "class Same {\n  boolean test(Format a, Format b) { return a.quoteModes == b.quoteModes && a.delimiter == wanted; }\n}\n",
		},
		"a Rust variant": {
			"a.rs", "pub enum Timer {\n    Idle,\n    Loss(u32),\n«    Probe { path: u8 },\n»}\n",
			"b.rs", "fn close() {\n    stop(Timer::Idle);\n    stop(Timer::Loss(wanted));\n}\n",
		},
		"a Python attribute": {
			"a.py", "class Pool:\n    def __init__(self):\n        self.size = 1\n        self.retries = 2\n«        self.block = True\n»",
			"b.py", "def restore(pool: Pool):\n    wanted(pool.size, pool.retries)\n",
		},
		"a TypeScript option": {
			"a.ts", "export interface Options {\n  root?: string\n  manifest?: string\n«  rewritePath?: boolean\n»}\n",
			"b.ts", "const forwarded: (keyof Options)[] = [\n  'root',\n  'manifest', wanted,\n]\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, rest, _ := strings.Cut(test.declarations, "«")
			added, after, _ := strings.Cut(rest, "»")
			r := edited(t, gittest.Files{test.file: before + after, test.user: test.uses}, test.file, before, before+added)
			r.wantShown([]string{"(lacks ", "wanted"}, nil)
		})
	}
}

func TestOnlyListsThatLackANewMemberAreShown(t *testing.T) {
	base := gittest.Files{
		"user.py":      "from names import (\n    first_name,\n    last_name,\n)\n\nclass User:\n    name: str\n    email: str\n    role: str\n\nsetup(\n    min_size=1,\n    max_size=2,\n)\n",
		"copy.py":      "def copy(u: User):\n    return User(u.name, u.email, u.role, u.getTimeZone(), unrelated)\n",
		"greet.py":     "def greet(u: User):\n    unrelated(u.name)\n\ndef mail(u: User):\n    unrelated(u.email, u.role[0])  # two of three\n",
		"team.py":      "def team(t):\n    return other(t.name, t.email, t.role)\n",
		"test_user.py": "def test_user(u: User):\n    other(u.name, u.email, u.role)\n",
		"sizes.py":     "def sizes():\n    other(first_name, last_name, min_size, max_size)\n",
	}
	t.Run("a field", func(t *testing.T) {
		edited(t, base, "user.py", "    role: str\n", "    role: str\n    time_zone: str\n").wantShown([]string{"mail (lacks time_zone)"}, []string{"def copy", "def greet", "other("})
	})
	for name, line := range map[string]string{"an import": "    last_name,\n", "an argument": "    max_size=2,\n"} {
		t.Run(name, func(t *testing.T) {
			edited(t, base, "user.py", line, line+"    new_one,\n").wantShown([]string{"new_one"}, []string{"lacks new_one"})
		})
	}
}

func TestAListThatLacksAFieldOfTwoTypesIsReportedOnce(t *testing.T) {
	const cause = "copyLimits passes every other setting along, so derived clients silently lose their timeout."
	fields := func(owner, added string) string {
		return "package a\n\ntype " + owner + " struct {\n\tmaxIdleConns int\n\tmaxOpenConns int\n" + added + "}\n"
	}
	r := newRig(t, gittest.Files{
		"a.go": fields("Config", ""), "b.go": fields("Builder", ""),
		"c.go": "package a\n\nfunc copyLimits(c Config) Builder { return Builder{maxIdleConns: c.maxIdleConns, maxOpenConns: c.maxOpenConns} }\n",
	}, criteria.Defects)
	r.Stage(gittest.Files{"a.go": fields("Config", "\ttimeout int32\n"), "b.go": fields("Builder", "\ttimeout int64\n\tretries int16\n")})
	first, again, other := bug("timeout int32"), bug("timeout int64"), bug("retries int16")
	first.Message, again.Message, other.Message = cause, "Here too. "+cause, "Retries may be negative."
	r.script = spotting(first, again, other)
	r.wantFindings(r.review().Findings, "a.go:6 must-fix wrong-logic verified", "b.go:7 must-fix wrong-logic")
}

func TestWhatStillUsesARenamedKeyIsShown(t *testing.T) {
	base := gittest.Files{
		"cli.py":         "def parse(p):\n    p.add_argument('--dry-run')\n    old_count = 1\n    return os.environ[\"CACHE_DIR\"], text('page.common_title')\n",
		"Makefile":       "ci-install:\n\tinstall app\n",
		"ci.yml":         "steps:\n  - run: make ci-install\n",
		"run.sh":         "# unrelated --dry-run\napp --dry-run-all unrelated\nwanted --dry-run\n",
		"compose.yml":    "environment:\n  CACHE_DIR: /unrelated\n  OTHER: unrelated\n",
		".env":           "CACHE_DIR=unrelated\n",
		"CHANGELOG.md":   "Add CACHE_DIR, unrelated.\n",
		"test_cli.py":    "run('--dry-run', unrelated)\n",
		"other/count.py": "def count():\n    old_count = unrelated\n",
	}
	for _, page := range strings.Fields("a b c d e f g") {
		base[page+".html"] = "<h1>{{ page.common_title }} unrelated</h1>\n"
	}
	for name, test := range map[string]struct{ file, old, wanted string }{
		"a flag":               {"cli.py", "dry-run", "wanted --dry-run"},
		"a variable":           {"cli.py", "CACHE_DIR", "compose.yml (still has CACHE_DIR)"},
		"a target":             {"Makefile", "ci-install", "make ci-install"},
		"a local":              {"cli.py", "old_count", "new_name"},
		"a name in common use": {"cli.py", "common_title", "new_name"},
	} {
		t.Run(name, func(t *testing.T) {
			edited(t, base, test.file, test.old, "new_name").wantShown([]string{test.wanted}, []string{"unrelated"})
		})
	}
}

func TestALostEndOfCommentIsShownWithWhatItSwallows(t *testing.T) {
	for file, function := range map[string]string{"a.js": "function", "A.cs": "void"} {
		t.Run(file, func(t *testing.T) {
			text := "/*\n * Note\n */\n" + function + " Go() {\n  swallowed();\n}\n/* b */\n" + function + " B() { }\n"
			edited(t, gittest.Files{file: text}, file, "\n */", "").wantShown([]string{"\n- */", "swallowed"}, nil)
		})
	}
}

func TestADeletedOverrideIsShownWithItsBody(t *testing.T) {
	for file, marker := range map[string]string{"A.java": "@Override", "A.cs": "override"} {
		t.Run(file, func(t *testing.T) {
			gone := "  " + marker + " void close() {\n    release();\n  }\n\n  void helper() {\n    unrelated();\n  }\n"
			edited(t, gittest.Files{file: "class A {\n  int n;\n" + gone + "}\n"}, file, gone, "").wantShown([]string{"release()"}, []string{"unrelated"})
		})
	}
}

func TestAShortFunctionThatMovesIsShownWithWhatItWas(t *testing.T) {
	r := newRig(t, gittest.Files{"a.sh": "set -e\nclean_up() {\n  rm -rf $D/tmp\n}\n", "b.sh": "set -u\n"}, "defects")
	r.Stage(gittest.Files{"a.sh": "set -e\n", "b.sh": "set -u\nclean_up() {\n  rm -rf $D/\n}\n"})
	r.wantShown([]string{"-  rm -rf $D/tmp"}, nil)
}

func TestFilesThatNoJobTakesAreNamed(t *testing.T) {
	r := newRig(t, gittest.Files{"a.txt": "1\n"}, "defects")
	r.Stage(gittest.Files{"a.ipynb": "{}\n", ".env.js": "x = 1\n"})
	_, shown := Packets(r.change(), r.options)
	for _, result := range []report.Result{shown, r.review()} {
		if len(result.Skipped) != 2 || result.Skipped[0].Name != ".env.js" || result.Skipped[1].Name != "a.ipynb" {
			t.Errorf("skipped = %v", result.Skipped)
		}
	}
}
