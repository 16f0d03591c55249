package outline

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type sample struct {
	path, text string
	want       []string
}

var samples = []sample{
	{"a.py", "LIMIT = 3\n# Why.\n@cached\nclass A:\n    def run(self):\n        def inner(): pass\n",
		[]string{"const LIMIT 1:1-1 3", "type A 2:3-6", "method A.run 5:5-6"}},
	{"test_a.py", "def test_a():\n    pass\ndef helper(): pass\n", []string{"test test_a 1:1-2", "func helper 3:3-3"}},
	{"a.ts", "/** Why. */\nexport const f = () => {\n  const local = 1\n}\nclass A { m() {} }\ntype T = string\n",
		[]string{"func f 1:2-4", "type A 5:5-5", "method A.m 5:5-5", "type T 6:6-6"}},
	{"a.test.js", "describe('sum', () => {\n  const shared = 1\n  it.each([1])('adds', () => {})\n  test.beforeEach(() => {})\n})\n", []string{"test sum.adds 3:3-3"}},
	{"A.TSX", "export function App() { return <b>hi</b> }\n", []string{"func App 1:1-1"}},
	{"a.rs", "/// Why.\n#[derive(Debug)]\nstruct A;\nimpl<T> B<T> { fn f() {} }\nmod tests {\n#[test]\nfn t() {}\n}\n",
		[]string{"type A 1:2-3", "method B.f 4:4-4", "test t 6:6-7"}},
	{"A.java", "class A {\n  static final int N = 2;\n  int field;\n  @Test\n  void t() {}\n}\n", []string{"type A 1:1-6", "const A.N 2:2-2 2", "test A.t 4:4-5"}},
	{"a.c", "#define N 2\ntypedef struct s { int a; } s_t;\nint p(void);\nstatic int *f(void) {\n}\nTEST_IMPL(t) {\n}\n",
		[]string{"const N 1:1-1 2", "type s_t 2:2-2", "func f 4:4-5", "test t 6:6-7"}},
	{"twice.c", "void f() {\n#if A\nif (a) {\n#elif B\nif (b) {\n#else\n{\n#endif\n}\n}\nvoid g() {\n}\n", []string{"func f 1:1-10", "func g 11:11-12"}},
	{"a.cc", "namespace n {\nclass A { void m() {} };\nint &A::f() {}\n}\nTEST(S, T) {}\nTEST_CASE(\"a b\") {}\n",
		[]string{"type A 2:2-2", "method A.m 2:2-2", "method A.f 3:3-3", "test S.T 5:5-5", "test a b 6:6-6"}},
	{"macro.h", "BEGIN_NAMESPACE\nnamespace detail {\nint f() {}\n}\n", []string{"func f 3:3-3"}},
	{"a_spec.rb", "class A\n  N = 2\n  def m; end\nend\nRSpec.describe A do\n  it 'runs' do\n  end\nend\n",
		[]string{"type A 1:1-4", "const A.N 2:2-2 2", "method A.m 3:3-3", "test A.runs 6:6-7"}},
	{"ATest.php", "<?php\nfunction f() {}\nclass A {\n  public function testB() {}\n}\n", []string{"func f 2:2-2", "type A 3:3-5", "test A.testB 4:4-4"}},
	{"a.kt", "const val N = 2\nclass A {\n  @Test\n  fun `a b`() {\n  }\n}\nfun f() = 1\n", []string{"const N 1:1-1 2", "type A 2:2-6", "test A.a b 3:3-5", "func f 7:7-7"}},
	{"a.go", "package a\nvar v, _ = f(`x`), 2\nfunc f() { if a != a { t.Fatal() } }\n", []string{"var v 2:2-2", "func f 3:3-3"}},
}

func TestDeclarations(t *testing.T) {
	for _, sample := range samples {
		got := Parse(sample.path, sample.text)
		if !CanParse(sample.path) {
			if TreeSitter || got.Parsed() || !strings.Contains(WhyUnparsed(sample.path), "cgo") {
				t.Errorf("%s: no parser: %s", sample.path, WhyUnparsed(sample.path))
			}
		} else if !slices.Equal(summary(got), sample.want) {
			t.Errorf("%s:\n got %q\nwant %q", sample.path, summary(got), sample.want)
		}
	}
}

func checkSound(t interface{ Fatalf(string, ...any) }, path, text string) {
	got := Parse(path, text)
	if got == nil {
		return
	}
	lines := strings.Count(text, "\n") + 1
	for _, decl := range got.Decls {
		if decl.DocStart < 1 || decl.DocStart > decl.Start || decl.Start > decl.End || decl.End > lines {
			t.Fatalf("%s: %+v is outside %q", path, decl, text)
		}
	}
	for _, comment := range slices.Concat(got.Comments, Comments(path, text)) {
		if strings.Count(comment.Text, "\n") != comment.End-comment.Start || comment.End > lines {
			t.Fatalf("%s: %+v does not match its lines in %q", path, comment, text)
		}
	}
}

func TestBrokenFilesGiveSoundOutlines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, sample := range slices.Concat(samples, sketches) {
			from := rapid.IntRange(0, len(sample.text)).Draw(t, "from")
			to := rapid.IntRange(from, len(sample.text)).Draw(t, "to")
			junk := rapid.SampledFrom([]string{"", "(", "}", "/*", "\"", "\n", "'''", "#", "\\", "\r", "\x00"}).Draw(t, "junk")
			checkSound(t, sample.path, sample.text[:from]+junk+sample.text[to:])
		}
	})
}

func FuzzParse(f *testing.F) {
	samples := slices.Concat(samples, sketches)
	for i, sample := range samples {
		f.Add(uint8(i), sample.text)
	}
	f.Fuzz(func(t *testing.T, sample uint8, text string) {
		checkSound(t, samples[int(sample)%len(samples)].path, text)
	})
}

func TestKotlinCutOffInAnAnnotation(t *testing.T) {
	checkSound(t, "a.kt", "class A\n@Inject")
	checkSound(t, "a.kt", "val a = 1\n@Inject(")
}

func TestDeepNesting(t *testing.T) {
	const depth = 10_000
	for path, text := range map[string]string{
		"a.go": "package a\nfunc f() {" + strings.Repeat("if a {", depth) + strings.Repeat("}", depth) + "}",
		"a.js": "function f() {" + strings.Repeat("if (a) {", depth) + strings.Repeat("}", depth) + "}",
	} {
		if got := Parse(path, text); got.Parsed() && got.Decls[0].Depth < 100 {
			t.Errorf("%s: depth = %d", path, got.Decls[0].Depth)
		}
	}
}

func TestCrowdedLinesGiveSmallOutlines(t *testing.T) {
	for _, piece := range []string{"var a = 1;", "func f() { t.Skip() };", "/* TODO */"} {
		text := "package a;" + strings.Repeat(piece, 500) + "/* the\nlast */"
		checkSound(t, "a_test.go", text)
		got := Parse("a_test.go", text)
		if len(got.Decls)+len(got.Marks)+len(got.Comments) > maxOnALine || !strings.HasSuffix(got.Comments[len(got.Comments)-1].Text, "last") {
			t.Errorf("%s: %d declarations, %d marks, %d comments", piece, len(got.Decls), len(got.Marks), len(got.Comments))
		}
	}
}

func TestComments(t *testing.T) {
	for _, test := range []struct {
		path, text string
		want       []Comment
	}{
		{"a.sh", "#!/bin/sh\n# one\n#   two\necho $# '# no' # three\n", []Comment{{Start: 2, End: 3, Text: "one\n  two"}, {Start: 4, End: 4, Text: "three", Trailing: true}}},
		{"a.cs", "var s = \"// no\";\n/**\n * doc\n */\n", []Comment{{Start: 2, End: 4, Text: "\ndoc\n", Doc: true}}},
		{"a.SQL", "-- it's\nselect '--';\n", []Comment{{Start: 1, End: 1, Text: "it's"}}},
		{"a.md", "# heading\n", nil},
	} {
		if got := Comments(test.path, test.text); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", test.path, got, test.want)
		}
	}
}

func TestIsTest(t *testing.T) {
	for path := range strings.FieldsSeq("a_test.go test_a.py a.spec.ts src/test/A.java ATests.cs spec/a.rb test/test-fs.c __tests__/a.js conftest.py") {
		if !IsTest(path) {
			t.Errorf("%s is a test", path)
		}
	}
	for path := range strings.FieldsSeq("test/a.go latest.py spec/a.ts testing.py tests/data.json contest.rs") {
		if IsTest(path) {
			t.Errorf("%s is no test", path)
		}
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{"parseHTTP2Frame": "parse http2 frame", "XMLReader": "xml reader", "MAX_SIZE": "max size", "userIDs": "user ids", "__": ""} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}
