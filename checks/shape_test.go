package checks

import (
	"fmt"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/report"
)

// placesOf words findings as "file:line severity", joined by commas.
func placesOf(findings []report.Finding) string {
	var places []string
	for _, f := range findings {
		places = append(places, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Severity))
	}
	return strings.Join(places, ", ")
}

func numberedLines(n int, format string) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, format+"\n", i)
	}
	return lines.String()
}

func TestFormattingMixedIn(t *testing.T) {
	old, logic := numberedLines(25, "  call(%d, a);"), numberedLines(12, "  other(%d);")
	for name, c := range map[string]struct{ before, after, want string }{
		"respaced":         {old, numberedLines(25, "  call( %d,a );") + logic, "a.js:1 consider"},
		"reindented":       {old, logic + numberedLines(25, "\tcall(%d, a);"), "a.js:13 consider"},
		"rewrapped":        {old, numberedLines(25, "  call(%d,\n    a);") + "same();\n" + logic, "a.js:1 consider"},
		"formatting only":  {old, numberedLines(25, "\tcall(%d, a);"), ""},
		"with punctuation": {old + numberedLines(12, "f('%d')"), numberedLines(25, "\tcall(%d, a);") + numberedLines(12, `f("%d");`), ""},
		"with comments":    {old, numberedLines(25, "\tcall(%d, a);") + numberedLines(12, "// step %d"), ""},
		"lines sorted":     {old + logic, numberedLines(25, "\tcall(%d, a);") + "same();\n" + logic, ""},
		"words split":      {old, numberedLines(25, "  ca ll(%d, a);"), ""},
		"mostly logic":     {old, numberedLines(25, "\tcall(%d, a);") + numberedLines(40, "x(%d);"), ""},
		"wrapped in if":    {old, logic + "  if (a) {\n" + numberedLines(25, "    call(%d, a);") + "  }\n", ""},
		"columns widened":  {numberedLines(25, "  a%02d: 1,"), numberedLines(25, "  a%02d:    1,") + numberedLines(12, "  long%02d: 1,"), ""},
	} {
		before := gittest.Files{"a.js": c.before + "same();\n"}
		if !strings.Contains(c.after, "same") {
			c.after += "same();\n"
		}
		if got := placesOf(findingsAfter(t, "formatting-mixed-in", before, gittest.Files{"a.js": c.after})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFormattingMixedInKnowsPythonsBlocks(t *testing.T) {
	for above, want := range map[string]int{"def f():\n": 1, "def f():\n  if a:\n    b()\n": 0} {
		before := gittest.Files{"a.py": above + numberedLines(25, "  call(%d)")}
		after := gittest.Files{"a.py": above + numberedLines(25, "    call(%d)"), "b.py": numberedLines(12, "other(%d)")}
		if found := findingsAfter(t, "formatting-mixed-in", before, after); len(found) != want {
			t.Errorf("after %q: got %v", above, found)
		}
	}
}

func TestFormattingMixedInCountsOnlyCodeAsLogic(t *testing.T) {
	before := gittest.Files{"a.py": numberedLines(25, "call(%d, a)")}
	for name, text := range map[string]string{"requirements.txt": numberedLines(12, "tool%d==1.0"), "b.py": "def f():\n  '''Count.\n" + numberedLines(12, "  Step %d.") + "  '''\n"} {
		after := gittest.Files{"a.py": numberedLines(25, "call( %d,a )"), name: text}
		if found := findingsAfter(t, "formatting-mixed-in", before, after); len(found) > 0 {
			t.Errorf("beside %s: got %v", name, found)
		}
	}
}

func TestFormattingMixedInReadsTheCommits(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"a.js": numberedLines(25, "call(%d, a);")})
	respaced, logic := numberedLines(25, "call( %d,a );"), numberedLines(12, "other(%d);")
	repo.Stage(gittest.Files{"a.js": respaced + logic})
	expectOfMessages(t, "formatting-mixed-in", repo, []string{"Reformat and fix the loop", "Fix the date format"}, []string{"style: run prettier (#12)", "reformatting: a.js"})
	repo.Commit("Respace", gittest.Files{"a.js": respaced})
	repo.Commit("Call the others", gittest.Files{"a.js": respaced + logic})
	if found := findingsOf(t, "formatting-mixed-in", repo, gitsrc.Spec{Revision: "HEAD~2..HEAD"}); len(found) > 0 {
		t.Errorf("the commits keep them apart, but got %v", found)
	}
}

func TestHistoryCoupledFile(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"README": "hello"})
	repo.Import(times(52, "Go on"), func(i int) gittest.Files {
		text := fmt.Sprint(i)
		switch {
		case i < 6:
			return gittest.Files{"schema.sql": text, "model.go": text, "gone.go": text}
		case i < 12:
			return gittest.Files{"go.mod": text, "go.sum": text}
		case i >= 46:
			return gittest.Files{"README-ko.md": text, "README-zh.md": text}
		case i < 16:
			return gittest.Files{"rare.c": text, "rare.h": text}
		case i < 22:
			return gittest.Files{"busy.c": text, "busy.h": text}
		case i < 28:
			return gittest.Files{"busy.c": text}
		case i < 36:
			return gittest.Files{"code.go": text, "code_test.go": text, "lapsed.js": text, "lapsed.css": text}
		case i < 42:
			return gittest.Files{"lapsed.js": text, "lapsed.css": text}
		}
		return gittest.Files{"lapsed.js": text}
	})
	repo.Commit("Drop one", gittest.Files{"gone.go": ""})
	repo.Stage(gittest.Files{"schema.sql": "new", "go.mod": "new", "rare.c": "new", "busy.h": "new", "code_test.go": "new", "lapsed.js": "new", "README-ko.md": "new"})
	found := findingsOf(t, "history-coupled-file", repo, gitsrc.Spec{})
	if len(found) != 1 || found[0].File != "schema.sql" || found[0].Distinct != "model.go" || !strings.Contains(found[0].Message, "6 of the 6") {
		t.Errorf("got %+v", found)
	}
	repo.Stage(gittest.Files{"model.go": "new"})
	if found := findingsOf(t, "history-coupled-file", repo, gitsrc.Spec{Paths: []string{"schema.sql"}}); len(found) > 0 {
		t.Errorf("with both changed, got %+v", found)
	}
}

func TestHistoryCoupledFileSparesFilesThatMeetOnlyInWideCommits(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"README": "hello"})
	repo.Import(times(9, "Go on"), func(i int) gittest.Files {
		files := gittest.Files{}
		for n := range 21 {
			files[fmt.Sprint(n, ".sql")] = fmt.Sprint(i)
		}
		return files
	})
	repo.Stage(gittest.Files{"1.sql": "edited"})
	if found := findingsOf(t, "history-coupled-file", repo, gitsrc.Spec{}); len(found) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestHistoryCoupledFileSparesAFixup(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"README": "hello"})
	repo.Import(times(9, "Go on"), func(i int) gittest.Files { return gittest.Files{"a.sql": fmt.Sprint(i), "a.go": fmt.Sprint(i)} })
	for subject, want := range map[string]int{"fixup! Go on": 0, "Add a column": 1} {
		repo.Commit(subject, gittest.Files{"a.sql": subject})
		if found := findingsOf(t, "history-coupled-file", repo, gitsrc.Spec{Revision: "HEAD^..HEAD"}); len(found) != want {
			t.Errorf("%s: got %+v", subject, found)
		}
	}
}

func TestHistoryCoupledFileTiesAManifestByItsVersion(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{"README": "hello"})
	release := func(i int) string { return fmt.Sprintf("\"version\": \"1.%d\",\n", i) }
	repo.Import(times(9, "Release"), func(i int) gittest.Files { return gittest.Files{"package.json": release(i), "plugin.json": release(i)} })
	for manifest, want := range map[string]int{release(8) + "\"private\": true\n": 0, release(9): 1} {
		repo.Stage(gittest.Files{"package.json": manifest})
		if found := findingsOf(t, "history-coupled-file", repo, gitsrc.Spec{}); len(found) != want {
			t.Errorf("%s: got %+v", manifest, found)
		}
	}
}

func TestSecretAddedForShow(t *testing.T) {
	value := strings.Repeat("k3Qz9XwT2mVb", 3)[:35]
	expect(t, "secret-added", nil, gittest.Files{
		"maps.js":     "key = 'AIza" + value + "' «\n",
		"firebase.js": "key = 'AIza" + value + "' «note\ndomain = 'a.firebaseapp.com'\n",
		"site.js":     "algolia: {\n  apiKey: '" + value + "', «note\n}\n",
		"index.js":    "algolia: {\n  adminApiKey: '" + value + "', «\n}\n",
		"doc.go":      "package a\n// SetToken is called so:\n//\n//\tSetToken(\"" + value + "\") «note\nfunc SetToken() {}\n",
		"a_test.py":   "key = 'ghp_123456" + value + "'\nkey = 'ghp_" + value + "' «note\n",
		"typed.py":    "key = 'ghp_123456" + value + "' «\n",
		"off.go":      "package a\n// token = \"" + value + "\" «\nvar token string\n",
		"lib.rs":      "#[cfg(test)]\nmod checks {\nconst TOKEN: &str = \"" + value + "\"; «note\n}\n",
	})
}

func TestSecretAdded(t *testing.T) {
	token := "ghp_" + strings.Repeat("k3Qz9XwT2mVb", 3)
	line := fmt.Sprintf("token = %q\n", token)
	found := findingsAfter(t, "secret-added", gittest.Files{"old.py": line}, gittest.Files{
		"old.py": "if True:\n    " + line, "app.py": "\n" + line, "vendor/x.js": line, "tests/config.yml": line + line,
		"docs/api.md": strings.Replace(line, "ghp_", "", 1), "docs/leak.md": line,
		"examples/key.pem": "-----BEGIN PRIVATE KEY-----\n" + token[4:] + "\n",
		"README.md":        "AKIA" + "IOSFODNN7EXAMPLE\n",
		"pool.py":          "url = 'postgres://admin:" + "XYEqaPDVxVqXTz@db.shop.internal/shop'\n",
		"merge.js":         "map = {\n  cancelToken: defaultToConfig2,\n}\n",
	})
	if got, want := placesOf(found), "app.py:2 must-fix, docs/api.md:1 note, docs/leak.md:1 must-fix, examples/key.pem:2 note, pool.py:1 must-fix, tests/config.yml:1 note, vendor/x.js:1 must-fix"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if strings.Contains(fmt.Sprint(found), token[4:12]) {
		t.Errorf("the value is shown: %v", found)
	}
}

func TestConflictMarker(t *testing.T) {
	const conflict = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> side\n"
	found := findingsAfter(t, "conflict-marker", gittest.Files{"README.md": "```\nold\n```\n"}, gittest.Files{
		"README.md": "```\n" + conflict + "```\n", "a.go": "package a\n" + conflict, "half.txt": "text\n>>>>>>> side\n",
		"lone.go":     "package a\n=======\n",
		"conflict.py": conflict, "conflict.c": "void f() {\n" + conflict + "}\n", "conflict.ts": conflict,
		"doc.py":    "\"\"\"\nHeading\n=======\n\"\"\"\n",
		"yarn.lock": conflict + conflict,

		"title.rst": "Heading\n=======\n", "testdata/merge.txt": conflict, "a_test.go": "package a\n\nconst merged = `\n" + conflict + "`\n",
		"guide.md": "A conflict:\n```\n" + conflict + "```\n", "banner.txt": ">>>>>>>>>>>>\n<<<<<<< note >>>>>>> <<<\n",
	})
	want := "README.md:2 must-fix, a.go:2 must-fix, conflict.c:2 must-fix, conflict.py:1 must-fix, conflict.ts:1 must-fix, " +
		"half.txt:2 must-fix, lone.go:2 must-fix, yarn.lock:1 must-fix, yarn.lock:6 must-fix"
	if got := placesOf(found); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
