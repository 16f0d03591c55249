package criteria

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"review/gitsrc"
	"review/gitsrc/gittest"
)

func load(t *testing.T, layers ...[]File) *Set {
	t.Helper()
	set, err := Load(layers...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestBuiltInRules(t *testing.T) {
	set := load(t)
	counts := map[string]int{}
	for _, rule := range set.Rules {
		counts[rule.Job]++
		if !strings.HasSuffix(rule.Summary, ".") || !strings.Contains(rule.Detail, "> Example: ") {
			t.Errorf("%s lacks a summary or an example: %+v", rule.ID, rule)
		}
	}
	want := map[string]int{Defects: 11, Tests: 5, Duplication: 4, Claims: 4, Hygiene: 5, Namer: 4}
	if !reflect.DeepEqual(counts, want) {
		t.Errorf("rules by job = %v, want %v", counts, want)
	}
	if sent := strings.Join(set.Instructions(), "\n"); strings.Contains(sent, "Example:") {
		t.Error("examples are sent to the model")
	}
}

func TestGuidanceFollowsThePath(t *testing.T) {
	for file, want := range map[string][]string{
		"":                         {"defects"},
		"a/b.go":                   {"defects", "go"},
		"deploy/Dockerfile":        {"defects", "docker"},
		".github/workflows/ci.yml": {"defects", "ci", "configuration"},
	} {
		var names []string
		for _, guidance := range load(t).Of(Defects).For(file).Guidance {
			names = append(names, guidance.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("guidance for %q = %v, want %v", file, names, want)
		}
	}
}

func TestWaysToWriteARule(t *testing.T) {
	want := Rule{ID: "no-raw-sql", Job: Tests, Severity: MustFix, Summary: "Use the builder.", Detail: "It escapes.", Paths: []string{"api/**", "*.{go,py}"}}
	const plain = "## no-raw-sql\njob: tests\nseverity: must-fix\npaths: api/**, *.{go,py}\n\nUse the builder. It escapes.\n"
	for name, text := range map[string]string{
		"plain":        plain,
		"windows":      "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"untidy":       " ##  No raw SQL \n\n JOB :  Tests \nSeverity:HIGH\nPaths:  api/**   *.{go,py} \n Use the\nbuilder. It escapes.  ",
		"list":         "## `no-raw-sql`\n- **job:** tests\n- **severity**: error\n- paths: `api/**`, `*.{go,py}`\n\nUse the builder. It escapes.",
		"defaults":     "# Ours\njob: tests\nseverity: must-fix\npaths: api/** *.{go,py}\n## no-raw-sql\nUse the builder. It escapes.",
		"front matter": "---\nid: no-raw-sql\njob: tests\nseverity: must-fix\npaths: [\"api/**\", '*.{go,py}']\n---\nUse the builder. It escapes.",
		"other fields": "---\ntitle: Ours\ntags:\n  - sql\njob: tests\nseverity: must-fix\nglobs: api/**, *.{go,py}\n---\n## no-raw-sql\nUse the builder. It escapes.",
		"wrapped":      strings.Replace(plain, ", *", ",\n  *", 1),
		"two lines":    strings.Replace(plain, ", *", "\npaths: *", 1),
		"comments":     "<!-- Ours. -->\n" + plain + "<!--\n## no-raw-sql\n```\n-->\n",
		"yaml list":    "---\nid: no-raw-sql\njob: tests\nseverity: must-fix\npaths:\n  - api/**\n  - \"*.{go,py}\"\n---\nUse the builder. It escapes.",
	} {
		if got, _ := load(t, []File{{"ours.md", text}}).Rule("No-Raw-SQL"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestHeadingsInCodeAreText(t *testing.T) {
	_, rules, err := parse(File{"a.md", "## one\nBad:\n```sh\n## two\n```\n"})
	if err != nil || len(rules) != 1 || !strings.Contains(rules[0].Detail, "## two") {
		t.Errorf("got %+v, %v", rules, err)
	}
}

func TestCodeIsSentAsItIsWritten(t *testing.T) {
	const code = "````md\n```\n> quoted\n## two\n<!--\n````"
	set := load(t, []File{{"a.md", "## one\nBad:\n" + code + "\n```x``` is a span.\n> For people."}})
	if sent := set.Instructions(); !strings.HasSuffix(sent[len(sent)-1], code+"\n```x``` is a span.") {
		t.Errorf("sent %q", sent[len(sent)-1])
	}
}

func TestAnUnknownFieldHidesNoOther(t *testing.T) {
	rule, _ := load(t, []File{{"a.md", "## one\nNote: use the builder.\nseverity: must-fix\n\npaths: are text here"}}).Rule("one")
	if rule.Severity != MustFix || rule.Summary != "Note: use the builder." || rule.Paths != nil {
		t.Errorf("got %+v", rule)
	}
}

func TestTextThatLooksLikeSyntaxStaysText(t *testing.T) {
	for _, text := range []string{
		"## r\nBad: open(name)\nPath: must be wanted first.", "## r\nExample:\n  id: 42\n  path: /wanted/x", "## r\nWhy: logs leak.\nSeverity: as wanted.",
		"## r\npaths: *.py,\nNever build what is wanted.", "## r\n<!-- A note. --> It is wanted.", "---\nIt is wanted.\n---\n## r\nText",
		"## a\n- ```python\n  eval(x)\n  ```\n## r\nIt is wanted.", "## r\nBad:\n```\nwanted()",
	} {
		set := load(t, []File{{"a.md", text}}).For("a.py")
		if _, applies := set.Rule("r"); !applies || !strings.Contains(strings.Join(set.Instructions(), "\n"), "wanted") {
			t.Errorf("%q is misread", text)
		}
	}
}

func TestPathsMayHaveExceptions(t *testing.T) {
	for paths, want := range map[string]string{"*.py, !api/**": "web/b.py", "!web/": "api/a.py c.go", "!web, b.py": "api/a.py web/b.py c.go"} {
		set := load(t, []File{{"a.md", "## one\npaths: " + paths + "\nText"}})
		files := slices.DeleteFunc([]string{"api/a.py", "web/b.py", "c.go"}, func(file string) bool {
			_, applies := set.For(file).Rule("one")
			return !applies
		})
		if strings.Join(files, " ") != want {
			t.Errorf("%s: applies to %v", paths, files)
		}
	}
}

func TestALinkIsNoSilentLossOfRules(t *testing.T) {
	for _, link := range []string{".review", ".review/criteria", ".review/criteria/team.md"} {
		repo := gittest.New(t)
		repo.Commit("Add rules", gittest.Files{"target": "docs"})
		repo.Git("update-index", "--add", "--cacheinfo", "120000,"+repo.Git("rev-parse", "HEAD:target")+","+link)
		if _, err := ReadTree(repo.Resolve(gitsrc.Spec{}).New); err == nil || !strings.HasPrefix(err.Error(), link+" is a link") {
			t.Errorf("%s: got %v", link, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"## a\njob: bugs\nText":       `ours.md:2: unknown job "bugs"`,
		"## a\nseverity: grave\nText": `ours.md:2: unknown level "grave"`,
		"## a\npaths: [a-\nText":      `ours.md:2: "[a-" is not a valid glob`,
		"## a\n\n## b\nText":          "ours.md:1: rule a does not say",
		"## a\nText\n## A\nText":      "ours.md:3: rule a is defined twice",
		"## a\nText\n```\n## b\nText": "ours.md:3: this block is never closed",
		"## a\nText\n<!--\n## b":      "ours.md:3: this block is never closed",
		"## ?\nText":                  "ours.md:1: the heading holds no rule id",
		strings.Repeat("a", 70_000):   "over the limit",
	} {
		if _, err := Load([]File{{"ours.md", text}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLaterLayersWin(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Add rules", gittest.Files{".review/criteria/Go.MD": "paths: *.go\nOur advice.\n## race\nThe repository's.\n## ours\nThe repository's."})
	repo.Stage(gittest.Files{".review/criteria/Go.MD": "## race\nThe change's."})
	repository, err := ReadTree(repo.Resolve(gitsrc.Spec{}).Old)
	if err != nil {
		t.Fatal(err)
	}
	repo.Write(gittest.Files{"flag/a.md": "## ours\nThe flag's.", "flag/notes.txt": "## ignored"})
	flag, err := ReadPath(repo.Dir + "/flag")
	if err != nil {
		t.Fatal(err)
	}
	set := load(t, []File{{"mine.md", "## race\nThe user's.\n## mine\nThe user's."}}, repository, flag)
	for id, want := range map[string]string{"mine": "The user's.", "race": "The repository's.", "ours": "The flag's."} {
		if rule, _ := set.Rule(id); rule.Summary != want {
			t.Errorf("%s = %q, want %q", id, rule.Summary, want)
		}
	}
	if guidance := set.Of(Defects).For("a.go").Guidance; len(guidance) != 2 || guidance[1].Text != "Our advice." {
		t.Errorf("guidance = %+v", guidance)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("job: tests\nAdvice\n## a\nseverity: note\npaths: *.{a,b}, \"c d\"\n\nOne. Two.\n```\n## b\n```")
	f.Add("---\nid: a\npaths:\n- b\n---\nText")
	f.Fuzz(func(t *testing.T, text string) {
		_, rules, err := parse(File{"a.md", text})
		if err != nil {
			return
		}
		for _, rule := range rules {
			if rule.ID == "" || rule.Summary == "" || !slices.Contains(Jobs, rule.Job) || !rule.Severity.AtLeast(Note) {
				t.Errorf("accepted %+v", rule)
			}
		}
	})
}
