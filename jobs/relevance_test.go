package jobs

import (
	"fmt"
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc/gittest"
)

// Each case edits 41 in the file named a, which must show what holds "wanted" and nothing "unrelated".
func TestContextIsWhatTheChangedLinesMean(t *testing.T) {
	long := strings.Repeat("\n", 14)
	for name, files := range map[string]gittest.Files{
		"a library's method": {
			"a.go": "package a\n\nimport \"os\"\n\ntype DB struct {\n\twanted *os.File\n}\n\nfunc (db *DB) grow() {\n\tdb.wanted.Sync(41)\n}\n",
			"b.go": "package a\n\nfunc (db *DB) Sync() { unrelated() }\n",
		},
		"a library's interface": {
			"a.java": "class A {\n  void run(Iterator<byte[]> it) {\n    wanted(it.hasNext(41));\n  }\n}\n",
			"B.java": "class B {\n  boolean hasNext() { return unrelated(); }\n}\n",
		},
		"a field named like its getter": {
			"a.java": "class A {\n  BodyReader body;\n\n  Stream body() {\n    return body.open(41);\n  }\n}\n",
			"B.java": "class BodyReader {\n  Stream open(int n) { return wanted(); }\n}\n",
		},
		"a type parameter's method": {
			"a.java": "class A {\n  <TItem extends B> void run(TItem it) {\n    it.hasNext(41);\n  }\n}\n",
			"B.java": "class B {\n  boolean hasNext() { return wanted(); }\n}\n",
		},
		"an extension of a library's type": {
			"a.cs": "class A\n{\n    bool Run(Guid id)\n    {\n        return id.IsBlank(41);\n    }\n}\n",
			"B.cs": "static class B\n{\n    public static bool IsBlank(this Guid id) => wanted();\n}\n",
		},
		"a field with a method's name": {
			"a.rs": "fn run(sunk: Sunk) {\n    keep(make().line_number, 41);\n    keep(Sunk::wanted_size);\n}\n",
			"b.rs": "impl Sunk {\n    fn line_number(&self) { unrelated() }\n}\n",
		},
		"an inherited property": {
			"a.py":    "from base import Command\n\nclass Run(Command):\n    def handle(self):\n        keep(self.env, 41)\n",
			"base.py": "class Command:\n    @property\n    def env(self):\n        return wanted()\n" + long + "    x = 1\n",
		},
		"a variable's constructor": {
			"a.cc":   "#include \"user.h\"\nvoid go() {\n  User u(41);\n}\n",
			"user.h": "class User {\n  User(int a) {\n    wanted(a);\n  }\n" + long + "};\n",
		},
		"a key": {
			"a.ts": "function angle() { unrelated() }\n\nfunction run() {\n  wanted({ angle: 41 })\n}\n",
		},
		"a long call": {
			"a.ts":    "import { openPool } from './pool'\n\nfunction run() {\n  openPool({\n" + strings.Repeat("    other: 1,\n", 20) + "    size: 41,\n  })\n}\n",
			"pool.ts": "export function openPool(o) { wanted() }\n",
		},
		"a private method": {
			"a.cs": "class A\n{\n    private string GetArgs()\n    {\n        return wanted(41);\n    }\n}\n",
			"B.cs": "class B\n{\n    string Log() => unrelated(Environment.GetArgs());\n}\n",
		},
		"another type's interface": {
			"a.java":  "class Helper {\n  String inputOf() { return wanted(41); }\n}\n",
			"I.java":  "interface IEncoder {\n  String inputOf();\n}\n",
			"Go.java": "class Go {\n  void run(IEncoder e, Helper h) { unrelated(e.inputOf()); }\n}\n",
		},
		"a comment in a type": {
			"a.go": "package a\n\ntype Options struct {\n\t// It is wanted, up to 41.\n\tMaxSize int\n}\n",
			"b.go": "package a\n\nfunc open() { unrelated(Options{}) }\n",
		},
		"a comment on a function": {
			"a.go": "package a\n\n// It is wanted, up to 41.\nfunc run() {\n" + strings.Repeat("\tstep()\n", 12) + "\tunrelated()\n}\n",
		},
		"an import": {
			"a.js": "import a from 'unrelated'\n" + strings.Repeat("import b from 'wanted'\n", 3) + "import c from '41'\n",
		},
		"a member's comment": {
			"a.go": "package a\n\nfunc run(o Options) {\n\tkeep(o.MaxSize, 41)\n}\n",
			"b.go": "package a\n\ntype Options struct {\n\t// MaxSize is wanted, and\n\t// this is unrelated.\n\tMaxSize int\n" + long + "}\n",
		},
	} {
		for file := range files {
			if strings.HasPrefix(file, "a.") {
				t.Run(name, func(t *testing.T) {
					edited(t, files, file, "41", "42").wantShown([]string{"wanted"}, []string{"unrelated"})
				})
			}
		}
	}
}

func TestAFieldThatAChangeBeginsToReadIsShownWithItsType(t *testing.T) {
	edited(t, gittest.Files{
		"run.ts":   "import { load } from './store'\n\nfunction run() {\n  const user = load()\n  keep(user.id)\n}\n",
		"store.ts": "export interface Account {\n  id: number\n  email?: string\n  unrelated: number\n" + strings.Repeat("\n", 14) + "}\n\nexport function load(): Account {}\n",
	}, "run.ts", "user.id", "user.email.trim()").wantShown([]string{"email?: string"}, []string{"unrelated"})
}

func TestALongCalleeOfAnAddedLineIsCutToFit(t *testing.T) {
	body := strings.Repeat("\tstep(\""+strings.Repeat("and on ", 20)+"\")\n", 40)
	edited(t, gittest.Files{"a.go": "package a\n\nfunc run() {\n\tidle()\n}\n", "b.go": "package a\n\nfunc load() *Row {\n" + body + "\treturn nil\n}\n"},
		"a.go", "idle()", "load().save()").wantShown([]string{"func load()", "return nil"}, nil)
}

func TestAMethodThatBecomesPrivateIsShownWithItsOutsideCallers(t *testing.T) {
	edited(t, gittest.Files{"A.java": "class A {\n  public int rowCount() { return 1; }\n}\n", "B.java": "class B {\n  int run(A a) { return a.rowCount() + 41; }\n}\n"},
		"A.java", "public", "private").wantShown([]string{"41"}, nil)
}

func TestASettingIsShownUnderItsKeys(t *testing.T) {
	others := "    other:\n" + strings.Repeat("      size: 1\n", 15)
	edited(t, gittest.Files{"ci.yml": "unrelated:\n  a: 1\njobs:\n  # A note.\n  deploy:\n" + others + others + "    timeout: 41\n"}, "ci.yml", "41", "42").
		wantShown([]string{"3|jobs:\n5|  deploy:\n"}, []string{"unrelated"})
}

func TestATranslationIsShownWithTheChangedCodeThatNamesIt(t *testing.T) {
	files := func(key string) gittest.Files {
		return gittest.Files{
			"locales/de.json": "{\n  \"unrelated\": \"\",\n" + strings.Repeat("  \"a\": \"\",\n", 4) + "  \"" + key + "\": \"In {0}\"\n}\n",
			"page.js":         "function show() {\n  say(t('" + strings.ReplaceAll(key, "_h", "H") + "', {folder}))\n" + strings.Repeat("  step('"+strings.Repeat("and on ", 10)+"')\n", 130) + "}\n",
			"more.js":         "function more() {\n  say('" + key[:3] + "')\n" + strings.Repeat("  step('"+strings.Repeat("and on ", 10)+"')\n", 130) + "}\n",
		}
	}
	r := newRig(t, files("old_hint"), criteria.Defects)
	r.Stage(files("folder_help"))
	r.review()
	for _, request := range r.sent {
		if _, after, has := strings.Cut(request.Prompt, "## item locales/de.json"); has && (!strings.Contains(request.Prompt, "t('folderHelp'") || strings.Contains(after, "unrelated")) {
			t.Errorf("sent:\n%s", after)
		}
	}
	r.wantRequests(2)
}

func TestADeletedSettingsFileIsNotSentWithItsExample(t *testing.T) {
	r := newRig(t, gittest.Files{"app.json": `{"listen": "localhost", "timeout": 30, "workers": "auto", "stripe": "unrelated"}`}, criteria.Defects)
	r.Stage(gittest.Files{"app.json": "", "app.example.toml": "listen = 'localhost'\ntimeout = 30\nworkers = 'auto'\nstripe = ''\n"})
	r.wantShown([]string{"workers"}, []string{"unrelated"})
}

func TestAnEditThatIsMadeEverywhereIsShownWithLessAroundIt(t *testing.T) {
	suite := func(call, check string, tests int) gittest.Files {
		text := "package a\n"
		for i := range tests {
			text += fmt.Sprintf("\nfunc TestRow%d(t *testing.T) {\n\trow := %s(%d)\n%s\t%s(t, row, far)\n}\n", i, call, i, strings.Repeat("\tstep()\n", 6), check)
		}
		return gittest.Files{"a_test.go": text}
	}
	for name, c := range map[string]struct {
		call, check string
		tests, far  int
	}{
		"a rename":     {"loadRow", "assert.Equal", 6, 0},
		"a few places": {"loadRow", "assert.Equal", 5, 10},
		"an assertion": {"getRow", "assert.NotNil", 6, 24},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, suite("getRow", "assert.Equal", c.tests), criteria.Defects, criteria.Tests)
			r.Stage(suite(c.call, c.check, c.tests))
			if shown := r.shown(); strings.Count(shown, ", far)") != c.far || strings.Count(shown, "+\t") < c.tests {
				t.Errorf("shown:\n%s", shown)
			}
		})
	}
}

func TestARenameInProductCodeLeavesEachFunctionWhole(t *testing.T) {
	code := func(name string) gittest.Files {
		text := ""
		for i := range 7 {
			text += fmt.Sprintf("def run%d():\n    %s = load()\n%s    return total / 4%d\n\n", i, name, strings.Repeat("    step()\n", 15), i)
		}
		return gittest.Files{"a.py": text}
	}
	r := newRig(t, code("total"), criteria.Defects)
	r.Stage(code("count"))
	r.wantShown([]string{"total / 41"}, nil)
}

func TestLinesRemovedFromAFunctionThatDidNotParseAreShownInIt(t *testing.T) {
	const branches = "#ifdef HAVE_BYTES\n    first,\n#else\n    get(second),\n#endif\n"
	edited(t, gittest.Files{"a.c": "int run(int n) {\n  wanted();\n  n = call(\n" + branches + "    third);\n  return n;\n}\n"}, "a.c", branches, "    first,\n").
		wantShown([]string{"wanted();\n3|  n = call(\n-#ifdef"}, nil)
}
