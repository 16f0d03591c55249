package checks

import (
	"fmt"
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc"
	"review/gitsrc/gittest"
	"review/gitsrc/outline"
)

// suites hold a file of tests; a test, with its name, a mark and its body; an
// assertion of equality; and a statement that skips.
var suites = map[string]struct{ file, test, equal, skip string }{
	"a_test.go":  {"package a\n%s", "func Test%s(t *testing.T) {%s\n%s}\n", "assert.Equal(t, %s, %s)", "t.Skip()"},
	"b_test.go":  {"package a\n%s", "func Test%s(t *testing.T) {%s\n%s}\n", "if %s != %s { t.Fatal() }", "t.SkipNow()"},
	"test_a.py":  {"import a\n%s", "def test_%s():%s\n%s", "assert %s == %s", "pytest.skip()"},
	"a.test.ts":  {"import 'a'\n%s", "it('%s', () => {%s\n%s})\n", "expect(%s).toBe(%s)", "ctx.skip()"},
	"a.test.js":  {"import 'a'\n%s", "test('%s', function () {%s\n%s})\n", "assert.strictEqual(%s, %s)", "this.skip()"},
	"a.rs":       {"use a;\n%s", "#[test] fn %s() {%s\n%s}\n", "assert_eq!(%s, %s);", ""},
	"ATest.java": {"class ATest {\n%s}\n", "@Test void %s() {%s\n%s}\n", "assertThat(%s).isEqualTo(%s);", ""},
	"test/a.c":   {"#include <a.h>\n%s", "TEST_IMPL(%s) {%s\n%s}\n", "ASSERT_EQ(%s, %s);", "SKIP();"},
	"a_test.cc":  {"#include <a.h>\n%s", "TEST(A, %s) {%s\n%s}\n", "EXPECT_EQ(%s, %s);", "GTEST_SKIP();"},
	"a_spec.rb":  {"require 'a'\n%s", "it '%s' do%s\n%send\n", "expect(%s).to eq(%s)", "skip"},
	"ATest.php":  {"<?php class ATest {\n%s}\n", "function test%s() {%s\n%s}\n", "$this->assertSame(%s, %s);", "$this->markTestSkipped();"},
	"ATest.kt":   {"import a\n%s", "@Test fun %s() {%s\n%s}\n", "assertEquals(%s, %s)", ""},
}

// testFiles writes tests in every language. A test is its name and its lines,
// where "a == b" is an assertion and "skip" skips.
func testFiles(tests ...[]string) gittest.Files {
	files := gittest.Files{}
	cutMark := func(line string) (string, string) {
		if code, marked := strings.CutSuffix(line, " «"); marked {
			return code, " «"
		}
		return line, ""
	}
	for path, suite := range suites {
		var text strings.Builder
		for _, test := range tests {
			var body strings.Builder
			for _, line := range test[1:] {
				line, mark := cutMark(line)
				if left, right, isAssertion := strings.Cut(line, " == "); isAssertion {
					line = fmt.Sprintf(suite.equal, left, right)
				} else if line == "skip" {
					line = suite.skip
				}
				if line != "" {
					body.WriteString(indented(line + mark))
				}
			}
			name, mark := cutMark(test[0])
			fmt.Fprintf(&text, suite.test, name, mark, body.String())
		}
		files[path] = fmt.Sprintf(suite.file, text.String())
	}
	return files
}

var (
	sumTest   = []string{"Sums", "add(1, 2) == 3", "add(4, 5) == 9"}
	parseTest = []string{"ParsesDates", `parse("monday") == 1`, `parse("friday") == 5`}
)

func TestAssertionAlwaysTrue(t *testing.T) {
	expect(t, "assertion-always-true", nil, joined(
		testFiles([]string{"A", "1 == 1 «", "got == got «", "got == want", "next() == next()", "1 == 2"}, []string{"EqualityIsReflexive", "a == a"}),
		gittest.Files{
			"test_b.py":         "def test_b(self):\n    assert True «\n    self.assertTrue(True) «\n    assert False\n    assert a.cached is a.cached\n",
			"b.test.ts":         "it('b', () => {\nexpect(true).toBeTruthy() «\nassert<IsExact<A, B>>(true)\nexpect(a).not.toBe(a)\n})\n",
			"plan.test.js":      "test('calls back', t => {\nt.plan(1)\nrun(() => t.assert.ok(true))\n})\n",
			"c.test-d.ts":       "it('keeps its type', () => { expect(1).toBe(1) })\n",
			"test_unity.c":      "void test_a(void) {\nTEST_ASSERT_EQUAL(1, 1); «\n}\n",
			"matchers.test.ts":  "it('passes', () => { expect(1).toBe(1) })\n",
			"test_c.py":         "def test_errors():\n    assert e == e\n    hash(e)\n",
			"b_spec.rb":         "it 'pools' do\nassert_equal a.pool, a.pool\nend\n",
			"BTest.java":        "class BTest {\n@Test void b() {\nassertSame(\"size\", 4+1, size());\n}\n}\n",
			"product.py":        "assert True\n",
			"tests/b.rs":        "#[test] fn b() {\nassert!(true); «\n}\n",
			"testdata/test_.py": "def test_c():\n    assert True\n",
		}))
}

func TestTestNoAssertion(t *testing.T) {
	expect(t, "test-no-assertion", nil, joined(testFiles([]string{"Runs «", "run();"}, sumTest, []string{"DoesNotPanic", "run();"}), gittest.Files{
		"c_test.go":              "package a\nfunc TestHelper(t *testing.T) { compare(t, 1) }\nfunc BenchmarkA(b *testing.B) { run() }\nfunc ExampleA() { run() }\nfunc (s *S) TestSuite() { s.Run(\"a\", s.a) }\n",
		"test_b.py":              "def test_helper():\n    roundtrip(1)\ndef test_raises():\n    with pytest.raises(E):\n        run()\n",
		"tests/helpers.py":       "def roundtrip(x):\n    same(x)\ndef same(x):\n    assert load(x) == x\n",
		"c.test.js":              "test('a', t => { t.assert.ok(run()) })\nit('b', done => {\nserver.close(done);\n})\nit('c', () => { screen.getByText('a') })\ntest('e', ({ ok }) => { ok(run()) })\ntest('f', async t => {\nawait run(t, page)\n})\nit('d', () => { run().should.deep.equal(1) })\n",
		"test_c.py":              "class TestC:\n    @property\n    def test_name(self):\n        return 1\ndef test_remote():\n    run(\"\"\"\n    assert ready\n    \"\"\")\n",
		"tests/b.rs":             "#[test] fn is_shared() {\nfn shared<T: Sync>() {}\nshared::<A>();\n}\n",
		"b_spec.rb":              "it 'waits' do\nbegin\nassert_nothing_ran\nensure\nstop\nend\nend\n",
		"c.test.ts":              "it('finds', async () => { await rows.findOrFail(1) })\nit('has a type that is a superset', () => { const a: A = b })\n",
		"tests/c.rs":             "#[test] fn holds_any() {\ntype _Held = Box<A>;\n}\n#[test] fn coexists() {\nimpl A for B {}\n}\n",
		"tests/build.gradle.kts": "tasks {\ntest {\ndependsOn(jar)\n}\n}\n",
		"tests/data/a.py":        "def test():\n    pass\n",
		"CTest.java":             "class CTest {\n@Test void sums() { then(run()).isEqualTo(1); }\n}\n",
		"test_d.py":              "def test_sum():\n    eq_(run(), 1)\ndef test_plugin(pytester):\n    pytester.runpytest().stdout.fnmatch_lines(['ok'])\n",
		"tax.test.js":            "it('addTax', () => { expect(addTax(1)).toBe(2) })\nit('is small', () => { addTax(5) }) «\n",
		"c_spec.rb":              "it 'is quick' do\nTimeout.timeout(1) { run }\nend\n",
		"b.test-d.ts":            "it('narrows', () => { const a: A = run() })\n",
		"d_test.go":              "package a\nfunc TestSignature(t *testing.T) {\nvar _ Handler = run\n}\n",
		"BTest.php":              "<?php class BTest {\nfunction testCalls() { $mock->expects($this->once()); }\nfunction testCase() { self::assertsame(1, run()); }\nfunction testSends() { $mock->method('send')->with(1); run(); }\n}\n",
		"b.test.ts":              "it('infers', () => { type A = Expect<Equal<B, C>> })\n",
	}))
}

func TestACutElsewhereDoesNotExcuseADeletedTest(t *testing.T) {
	const steps, kept = "n = round(n)\nn = clamp(n)\nn = floor(n)\n", "package a\nfunc TestTax(t *testing.T) { assert.Equal(t, addTax(1), 2) }\n"
	shop := func(inTax, inRate string) string {
		return "package a\nfunc addTax(n int) int {\n" + inTax + "return n\n}\nfunc discount(n int) int { return rate(n) }\nfunc rate(n int) int {\n" + inRate + "return n\n}\n"
	}
	before := gittest.Files{"shop.go": shop(steps, steps), "shop_test.go": kept + "func TestDiscount(t *testing.T) { assert.Equal(t, discount(9), 8) }\n"}
	for code, want := range map[string]string{shop("", steps): "shop_test.go:2 must-fix", shop(steps, ""): ""} {
		if got := placesOf(findingsAfter(t, "test-deleted", before, gittest.Files{"shop.go": code, "shop_test.go": kept})); got != want {
			t.Errorf("got %q, want %q, of:\n%s", got, want, code)
		}
	}
}

func TestRemovingOneFunctionDoesNotExcuseAnothersTest(t *testing.T) {
	const discount = "package a\nfunc discount(n int) int { return n - 1 }\n"
	repo := gittest.New(t)
	repo.Commit("Start", gittest.Files{
		"shop.go":      discount + "func shipping(n int) int { return n * 3 }\n",
		"shop_test.go": "package a\nfunc TestLargeOrder(t *testing.T) { assert.Equal(t, discount(9), 8) }\nfunc TestAbroad(t *testing.T) { assert.Equal(t, shipping(1), 3) }\n",
	})
	repo.Commit("Remove shipping", gittest.Files{"shop.go": discount, "shop_test.go": "package a\n"})
	found := findingsOf(t, "test-deleted", repo, gitsrc.Spec{Revision: "HEAD^..HEAD"})
	if len(found) != 1 || !strings.Contains(found[0].Message, "deletes TestLargeOrder, and") {
		t.Errorf("got %+v", found)
	}
}

func TestAFileWhoseTestsOnlyRunIsSpared(t *testing.T) {
	running := [][]string{{"One", "run(1);"}, {"Two", "run(2);"}, {"Three", "run(3);"}}
	expect(t, "test-no-assertion", testFiles(running...), testFiles(append(running, []string{"Four", "run(4);"})...))
	expect(t, "test-no-assertion", nil, testFiles([]string{"One «", "run(1);"}, []string{"Two «", "run(2);"}, []string{"Three «", "run(3);"}))
}

func TestASkipThatIsOnlyRespeltIsSpared(t *testing.T) {
	live := func(skip string) gittest.Files {
		return gittest.Files{"a.test.js": "it('asks', ({ skip }) => {\nif (!key) {\n" + skip + "\n}\nexpect(ask()).toBe(1)\n})\n"}
	}
	expect(t, "test-weakened", live("it.skip('needs a key')\nreturn"), live("skip('needs a key')"))
}

func TestTestWeakened(t *testing.T) {
	const rule = "test-weakened"
	before := testFiles(sumTest)
	expect(t, rule, before, testFiles([]string{"Sums «", sumTest[1]}))
	expect(t, rule, before, testFiles([]string{"Sums", "skip «", sumTest[1], sumTest[2]}))
	expect(t, rule, before, testFiles([]string{"Sums", "all() == 12"}))
	expect(t, rule, before, testFiles(sumTest[:2], []string{"SumsMore", sumTest[2]}))
	expect(t, rule, before, testFiles(sumTest, []string{"Later", "skip"}))

	guarded := "package a\nfunc TestA(t *testing.T) {\nif err := setUp(); err != nil { t.Fatal(err) }\nassert.Equal(t, f(), 1)\n}\n"
	expect(t, rule, gittest.Files{"a_test.go": guarded}, replaced(gittest.Files{"a_test.go": guarded}, "if err := setUp(); err != nil { t.Fatal(err) }\n", ""))

	step := "err = setUp()\nrequire.NoError(t, err)\n"
	stepped := gittest.Files{"a_test.go": "package a\nfunc TestA(t *testing.T) {\n" + step + "assert.Equal(t, f(), 1)\n}\n"}
	expect(t, rule, stepped, replaced(stepped, step, ""))
	expect(t, rule, before, testFiles([]string{"Sums «", sumTest[1], "print(add(4, 5));"}))
	expect(t, rule, before, testFiles([]string{"Sums", sumTest[1], "approve(add(4, 5));"}))

	asserter := gittest.Files{"a_test.go": "package a\nfunc TestA(t *testing.T) {\nis := assert.New(t)\nassert.Equal(t, f(), 1)\n}\n"}
	expect(t, rule, asserter, replaced(asserter, "is := assert.New(t)\n", ""))

	marked := gittest.Files{
		"a.test.js":  "describe('a', () => {\nit('b', () => {})\n})\n",
		"b.test.js":  "it('b', () => {})\n",
		"test_a.py":  "def test_a(): pass\n",
		"ATest.java": "class A {\n@Test void a() {}\n}\n",
		"ATest.kt":   "@Test fun a() {}\n",
		"a.rs":       "#[test] fn a() {}\n",
	}
	expect(t, rule, marked, replaced(marked, "describe('a', () => {", "describe.skip('a', () => { «",
		"def ", "@pytest.mark.skip «\ndef ", "@Test", "@Disabled «\n@Test", "#[test]", "#[ignore] «\n#[test]"))
	expect(t, rule, marked, gittest.Files{"b.test.js": "it.only('b', () => {}) «\n"})
}

func TestTestDeleted(t *testing.T) {
	if !outline.TreeSitter {
		t.Skip("this build has no tree-sitter")
	}
	product := gittest.Files{"a.go": "package a\nfunc add() {}\nfunc parse() {}\n"}
	before := joined(product, testFiles(sumTest, parseTest))
	for name, test := range map[string]struct {
		after gittest.Files
		want  int
	}{
		"deleted":               {testFiles(sumTest), len(suites)},
		"both deleted":          {testFiles(), len(suites)},
		"swapped for another":   {testFiles(sumTest, []string{"Prints", "show(7) == 7"}), len(suites)},
		"beside an edit":        {joined(testFiles(sumTest), replaced(product, "parse() {}", "parse() { fast() }")), len(suites)},
		"file deleted":          {gittest.Files{"test_a.py": ""}, 1},
		"commented out":         {replaced(gittest.Files{"a.rs": before["a.rs"]}, "#[test] fn Parses", "/*\n#[test] fn Parses", "5);\n}\n", "5);\n}\n*/\n"), 1},
		"no longer a test":      {replaced(gittest.Files{"test_a.py": before["test_a.py"]}, "test_Parses", "Parses"), 1},
		"renamed":               {testFiles(sumTest, []string{"Weekdays", parseTest[1], parseTest[2]}), 0},
		"renamed and rewritten": {testFiles(sumTest, []string{"ParsesAllDates", "check() == 0"}), 0},
		"folded":                {testFiles(append(sumTest[:3:3], parseTest[1:]...)), 0},
		"moved":                 {gittest.Files{"test_a.py": testFiles(sumTest)["test_a.py"], "test_b.py": testFiles(parseTest)["test_a.py"]}, 0},
		"with its code":         {joined(testFiles(sumTest), replaced(product, "func parse() {}\n", "")), 0},
	} {
		if got := findingsAfter(t, "test-deleted", before, test.after); len(got) != test.want {
			t.Errorf("%s: got %s, want %d findings", name, placesOf(got), test.want)
		}
	}
}

func TestTestDeletedBesideAnEdit(t *testing.T) {
	if !outline.TreeSitter {
		t.Skip("this build has no tree-sitter")
	}
	product := func(lines int, statement string) gittest.Files {
		return gittest.Files{"a.go": "package a\nfunc add() {}\nfunc parse() {\n" + numberedLines(lines, statement+"(%d)\n") + "}\n"}
	}
	failing := append([]string{"ParsesDates", `weekday = parse("monday");`, "weekday == 1"}, times(10, `parse("friday") == 5`)...)
	before := joined(product(40, "weekday = dates"), testFiles(sumTest, failing))
	unrelated := append([]string{"Prints"}, times(12, "show(8) == 8")...)
	for name, test := range map[string]struct {
		after gittest.Files
		want  criteria.Severity
	}{
		"rewritten":            {joined(product(60, "fast"), testFiles(sumTest)), criteria.MustFix},
		"shortened":            {joined(product(2, "fast"), testFiles(sumTest)), criteria.MustFix},
		"with unrelated tests": {joined(product(60, "fast"), testFiles(unrelated, sumTest)), criteria.Consider},
		"with a token heir":    {joined(product(60, "fast"), testFiles([]string{"Smoke", "parse(x) == y"}, sumTest)), criteria.Consider},
		"with an heir in full": {joined(product(60, "fast"), testFiles(append([]string{"Calendar"}, times(7, "parse(x) == y")...), sumTest)), ""},
	} {
		for path := range suites {
			only := func(files gittest.Files) gittest.Files {
				return gittest.Files{"a.go": files["a.go"], path: files[path]}
			}
			got := findingsAfter(t, "test-deleted", only(before), only(test.after))
			if len(got) != count(test.want != "") || (len(got) > 0 && got[0].Severity != test.want) {
				t.Errorf("%s, %s: got %s, want %q", name, path, placesOf(got), test.want)
			}
		}
	}
}

func TestTestNumberedIsNotDeleted(t *testing.T) {
	expect(t, "test-deleted", gittest.Files{"test_a.py": "def test():\n    show(1)\n"}, gittest.Files{"test_a.py": "def test1():\n    assert log(2)\n"})
}

func TestTestDeletedWithAFeature(t *testing.T) {
	const kept = "it('renders', () => { expect(render()).toBe(1) })\n"
	for name, test := range map[string]struct{ code, edited, test, want string }{
		"a member":       {"node.base = dom\n", "node.root = dom\n", "it('sets base', () => { expect(render().base).toBe(2) })\n", ""},
		"gone earlier":   {"", "", "it('starts OldQueue', () => { expect(new OldQueue().size).toBe(2) })\n", ""},
		"a branch":       {"if (legacy) patch()\n", "", "it('suits legacy browsers', () => { expect(render(9)).toBe(2) })\n", ""},
		"something else": {"warm()\n", "", "it('escapes text', () => { expect(render(9)).toBe(2) })\n", "a.test.js:1 must-fix"},
	} {
		if !outline.TreeSitter {
			t.Skip("this build has no tree-sitter")
		}
		files := func(code, test string) gittest.Files {
			return gittest.Files{"a.js": "function render() {\n" + code + "}\n", "b.js": "let base, legacy\n", "a.test.js": kept + test}
		}
		if got := placesOf(findingsAfter(t, "test-deleted", files(test.code, test.test), files(test.edited, ""))); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTestDeletedOnPurpose(t *testing.T) {
	if !outline.TreeSitter {
		t.Skip("this build has no tree-sitter")
	}
	const (
		kept    = "def test_plain():\n    assert render(1) == 1\n"
		deleted = "def test_escapes_text():\n    assert render(9) == 2\n"
		mustFix = "test_a.py:2 must-fix"
	)
	code := gittest.Files{"a.py": "def render(x):\n    return quote(x)\n"}
	edit := replaced(code, "quote(x)", "quote(x + 1)")
	for name, test := range map[string]struct {
		earlier, with gittest.Files
		subject, want string
	}{
		"an edit":                    {nil, edit, "Fix how text is escaped", mustFix},
		"an announced removal":       {nil, edit, "Drop the quoting", ""},
		"a removal with its tests":   {nil, edit, "Drop the quoting and its tests", ""},
		"a fix and a deletion":       {nil, edit, "Fix the quoting and drop a test", mustFix},
		"a refusal to go on":         {nil, edit, "Do not quote", ""},
		"an announcement alone":      {nil, nil, "Drop the quoting", mustFix},
		"an announced deletion":      {nil, edit, "Drop a test", mustFix},
		"other tests revised":        {nil, joined(edit, gittest.Files{"test_a.py": strings.Replace(kept, "== 1", "== 5", 1)}), "Shift", ""},
		"a changelog":                {nil, joined(edit, gittest.Files{"CHANGES.md": "Text is no longer quoted.\n"}), "Shift", ""},
		"another changelog entry":    {nil, joined(edit, gittest.Files{"CHANGES.md": "Faster.\n"}), "Shift", mustFix},
		"an upgrade":                 {nil, gittest.Files{"requirements.txt": "quote==2\n"}, "Upgrade", "test_a.py:2 consider"},
		"an upgrade and an edit":     {nil, joined(edit, gittest.Files{"requirements.txt": "quote==2\n"}), "Upgrade", ""},
		"obsolete, code unchanged":   {nil, nil, "Remove an obsolete test", mustFix},
		"obsolete, after an edit":    {edit, nil, "Remove an obsolete test", "test_a.py:2 consider"},
		"unexplained, after an edit": {edit, nil, "Get the suite passing", mustFix},
	} {
		repo := gittest.New(t)
		repo.Commit("Start the project", joined(code, gittest.Files{"test_a.py": kept + deleted, "requirements.txt": "quote==1\n"}))
		if test.earlier != nil {
			repo.Commit("Shift the value", test.earlier)
		}
		repo.Commit(test.subject, joined(gittest.Files{"test_a.py": kept}, test.with))
		if got := placesOf(findingsOf(t, "test-deleted", repo, gitsrc.Spec{Revision: "HEAD"})); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTestDeletedAfterItsCode(t *testing.T) {
	if !outline.TreeSitter {
		t.Skip("this build has no tree-sitter")
	}
	const kept = "def render(x):\n    return x\n"
	for name, test := range map[string]struct{ code, subject, want string }{
		"its function went":     {"def escape(x):\n    return x\n", "Tidy", ""},
		"its title was dropped": {"limit = 1\n", "Drop escaping of text", ""},
		"something else went":   {"limit = 1\n", "Drop the limit", "test_a.py:0 must-fix"},
	} {
		repo := gittest.New(t)
		repo.Commit("Start the project", gittest.Files{"a.py": kept + test.code, "test_a.py": "def test_escapes_text():\n    assert render(escape(9)) == 2\n"})
		repo.Commit(test.subject, gittest.Files{"a.py": kept})
		repo.Stage(gittest.Files{"test_a.py": ""})
		if got := placesOf(findingsOf(t, "test-deleted", repo, gitsrc.Spec{})); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTestDeletedWithARestriction(t *testing.T) {
	if !outline.TreeSitter {
		t.Skip("this build has no tree-sitter")
	}
	before := gittest.Files{"a.py": "def render(x):\n    limit(x, 8)\n    return x\n", "test_a.py": "def test_rejects_nine():\n    assert not render(9)\n"}
	for guard, want := range map[string]string{"": "", "    limit(x, 9)\n": "test_a.py:0 consider", "    limit(x, 8)\n": "test_a.py:0 must-fix"} {
		after := joined(replaced(before, "    limit(x, 8)\n", guard), gittest.Files{"test_a.py": ""})
		if got := placesOf(findingsAfter(t, "test-deleted", before, after)); got != want {
			t.Errorf("%q: got %q, want %q", guard, got, want)
		}
	}
}

func TestTestMovedOutOfSight(t *testing.T) {
	const rule, test = "test-deleted", "it('opens', () => {\nexpect(open(door)).toBe(wide)\n})\n"
	code := "function open(door) {\n" + numberedLines(20, "push(%d)\n") + "}\n"
	before := gittest.Files{"lib/a.js": code, "lib/b.test.js": test}
	expect(t, rule, before, gittest.Files{"lib/a.js": code + test, "lib/b.test.js": ""})
	expect(t, rule, before, gittest.Files{"lib/a.js": "", "lib/b.test.js": "", "vendor/lib/a.js": code})

	expect(t, rule, gittest.Files{"test/door.js": code, "test/door.test.js": test}, gittest.Files{"test/door.js": "", "test/door.test.js": ""})

	repo, successor := gittest.New(t), "package a\nfunc TestOpenDoor(t *testing.T) {\nassert.True(t, open(door) == wide)\n}\n"
	repo.Commit("Start the project", gittest.Files{"a_test.go": "package a\nfunc TestOpen(t *testing.T) {\nassert.Equal(t, open(door), wide)\n}\n"})
	repo.Commit("Test each door", gittest.Files{"door_test.go": successor})
	repo.Stage(gittest.Files{"a_test.go": ""})
	if got := findingsOf(t, rule, repo, gitsrc.Spec{}); len(got) > 0 {
		t.Errorf("replaced a commit earlier: got %s", placesOf(got))
	}
}

func TestTestThatStaysIsNotDeleted(t *testing.T) {
	for _, test := range []struct{ path, before, after string }{
		{"a_spec.rb", "it { should be_true }\n", "it { is_expected.to be_truthy }\n"},
		{"b_spec.rb", "it { is_expected.to be cached }\n", "it { is_expected.to be_kind_of wrapper }\n"},
		{"a.test.js", "it('opens', () => {\nexpect(open(door)).toBe(wide)\n})\n", ";(old ? it.skip : it)('opens', () => {\nexpect(open(door)).toBe(wide)\n})\n"},
		{"a_test.go", "package a\nfunc TestOpen(t *testing.T) {\nassert.Equal(t, open(door), wide)\n}\n",
			"package a\nfunc TestAll(t *testing.T) { t.Run(\"\", first) }\nfunc first(t *testing.T) {\nassert.Equal(t, open(door), wide)\n}\n"},
	} {
		expect(t, "test-deleted", gittest.Files{test.path: test.before}, gittest.Files{test.path: test.after})
	}
}

func TestCodeWithoutTests(t *testing.T) {
	code := "package a\n" + numberedLines(60, "var v%d int\n")
	before := gittest.Files{"a/a.go": "package a\n", "a/a_test.go": "package a\n", "b/b.go": "package b\n", "py/a.py": "a = 1\n", "tests/test_a.py": "import a\n"}
	for name, test := range map[string]struct {
		after gittest.Files
		want  string
	}{
		"tests beside it": {gittest.Files{"a/new.go": code}, "a/new.go:0 note"},
		"tests elsewhere": {gittest.Files{"py/new.py": numberedLines(60, "v%d = 1\n")}, "py/new.py:0 note"},
		"with a test":     {gittest.Files{"a/new.go": code, "a/new_test.go": "package a\n"}, ""},
		"with a snapshot": {gittest.Files{"a/new.go": code, "a/__snapshots__/a.snap": "1\n"}, ""},
		"untested area":   {gittest.Files{"b/new.go": code}, ""},
		"comments":        {gittest.Files{"a/new.go": "package a\n" + numberedLines(60, "// %d\n")}, ""},
	} {
		if got := placesOf(findingsAfter(t, "code-without-tests", before, test.after)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
