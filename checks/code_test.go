package checks

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"review/criteria"
	"review/gitsrc/gittest"
	"review/gitsrc/outline"
)

// expect stages after over before. The rule must fire on each line that ends
// in «, with any severity that follows it, and on no other line.
func expect(t *testing.T, rule string, before, after gittest.Files) {
	t.Helper()
	after = maps.Clone(after)
	var want []string
	for path, text := range after {
		if outline.Language(path) != "" && !outline.TreeSitter && strings.Contains(outline.WhyUnparsed(path), "cgo") && !outline.CanParse(path) {
			t.Skip("this build has no tree-sitter")
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if code, severity, marked := strings.Cut(line, " «"); marked {
				if severity == "" {
					severity = string(severityOf(rule))
				}
				lines[i], want = code, append(want, fmt.Sprintf("%s:%d %s", path, i+1, severity))
			}
		}
		after[path] = strings.Join(lines, "\n")
	}
	got := strings.FieldsFunc(placesOf(findingsAfter(t, rule, before, after)), func(r rune) bool { return r == ',' })
	for i := range got {
		got[i] = strings.TrimSpace(got[i])
		if !slices.Contains(want, got[i]) {
			t.Errorf("surplus: %s", got[i])
		}
	}
	for _, place := range want {
		if !slices.Contains(got, place) {
			t.Errorf("missing: %s", place)
		}
	}
}

func severityOf(rule string) criteria.Severity {
	return all[slices.IndexFunc(all, func(check *Check) bool { return check.ID == rule })].Severity
}

// templates hold a function, with %s for its name, a mark and its body; a
// statement, with %d; and a condition, with %s for what it guards.
var templates = map[string]struct{ function, statement, condition string }{
	"go":   {"package a\nfunc %s(n int) {%s\n%s}\n", "n = step(n, %d)\n", "if n > 0 {\n%s}\n"},
	"py":   {"def %s(n):%s\n%s", "n = step(n, %d)\n", "if n > 0:\n%s"},
	"js":   {"function %s(n) {%s\n%s}\n", "n = step(n, %d)\n", "if (n) {\n%s}\n"},
	"ts":   {"const %s = (n: number) => {%s\n%s}\n", "n = step(-n, %d)\n", "if (n) {\n%s}\n"},
	"tsx":  {"function %s(n: number) {%s\n%s}\n", "n = step(<b/>, %d)\n", "if (n) {\n%s}\n"},
	"rs":   {"fn %s(mut n: u8) {%s\n%s}\n", "n = step(n, %d);\n", "if n > 0 {\n%s}\n"},
	"java": {"class A {\nprivate static void %s(int n) {%s\n%s}\n}\n", "n = step(n, %d);\n", "if (n > 0) {\n%s}\n"},
	"c":    {"static void %s(int n) {%s\n%s}\n", "n = step(n, %d);\n", "if (n) {\n%s}\n"},
	"cpp":  {"void %s(int n) {%s\n%s}\n", "n = step(&n, %d);\n", "if (n) {\n%s}\n"},
	"rb":   {"def %s(n)%s\n%send\n", "n = step(n, %d)\n", "if n > 0\n%send\n"},
	"php":  {"<?php\nfunction %s($n) {%s\n%s}\n", "$n = step($n, %d);\n", "if ($n) {\n%s}\n"},
	"kt":   {"private fun %s(n: Int) {%s\n%s}\n", "m = step(-n, %d)\n", "if (n > 0) {\n%s}\n"},
}

func indented(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// functions writes one function in every language, each to file + its extension.
func functions(file, name, mark string, statements, depth int) gittest.Files {
	files := gittest.Files{}
	for extension, template := range templates {
		var body string
		for i := range statements {
			body += fmt.Sprintf(template.statement, i)
		}
		for range depth {
			body = fmt.Sprintf(template.condition, indented(body))
		}
		files[extension+"/"+file+"."+extension] = fmt.Sprintf(template.function, name+strings.ToUpper(extension), mark, indented(body))
	}
	return files
}

func joined(sets ...gittest.Files) gittest.Files {
	files := gittest.Files{}
	for _, set := range sets {
		maps.Copy(files, set)
	}
	return files
}

func replaced(files gittest.Files, pairs ...string) gittest.Files {
	changed := gittest.Files{}
	for path, text := range files {
		changed[path] = strings.NewReplacer(pairs...).Replace(text)
	}
	return changed
}

func TestDuplicateBody(t *testing.T) {
	const rule = "duplicate-body"
	original := functions("a", "first", "", 14, 0)
	expect(t, rule, original, functions("b", "second", " «", 14, 0))
	expect(t, rule, original, replaced(functions("b", "second", " «consider", 14, 0), "step", "leap"))
	expect(t, rule, nil, joined(original, functions("b", "second", " «", 14, 0)))
	expect(t, rule, functions("a", "first", "", 3, 0), functions("b", "short", "", 3, 0))
	expect(t, rule, joined(original, functions("b", "second", "", 14, 0)), functions("b", "renamed", "", 14, 0))
	expect(t, rule, functions("a_linux", "first", "", 14, 0), functions("a_windows", "first", "", 14, 0))

	script := "function sum(a) {\n" + numberedLines(14, "step(a, %d)\n") + "}\n"
	expect(t, rule, gittest.Files{"a.js": script}, gittest.Files{"all.js": script + "//# sourceMappingURL=all.js.map\n"})
	help := func(name string) gittest.Files {
		return gittest.Files{name + ".go": "package a\nfunc " + name + "() {\n" + numberedLines(30, "say(\"  --"+name+"%d  what this flag does\")\n") + "}\n"}
	}
	expect(t, rule, help("pull"), help("push"))

	copied := func(mark string) string { return functions("b", "second", mark, 14, 0)["go/b.go"] }
	first := gittest.Files{"a.go": original["go/a.go"], "go.mod": "module a\n"}
	expect(t, rule, first, gittest.Files{"other/go.mod": "module b\n", "other/b.go": copied(" «consider")})
	expect(t, rule, first, gittest.Files{"vendor/b/b.go": copied(""), "b.go": "// Code generated by x. DO NOT EDIT.\n" + copied("")})
}

func TestDuplicateBodyThatCannotBeShared(t *testing.T) {
	// Each file is written twice, to its two paths. § is 1 in the first and 2 in the second, and ¶ is the body.
	for _, c := range []struct{ first, second, text string }{
		{"a/a.go", "b/b.go", "package a\nfunc F§(n int) { «\n¶}\n"},
		{"a/a.go", "b/b.go", "package a\nfunc f§(n int) { «consider\n¶}\n"},
		{"a/a.js", "b/b.js", "function f§(n) { «\n¶}\nmodule.exports = {\n  f§,\n}\n"},
		{"a/a.rs", "b/b.rs", "pub(crate) fn f§(n: u8) { «\n¶}\n"},
		{"a.go", "b.go", "package a\nfunc f§(n Size§) { «consider\n¶}\n"},
		{"a.js", "b.js", "const limit = 9\nfunction f§(n) { «\nn = limit\n¶}\n"},
		{"a.js", "b.js", "const limit = §\nfunction f§(n) { «consider\nn = limit\n¶}\n"},
		{"a.js", "b.js", "let n\nfunction f§() { «consider\n¶}\n"},
		{"a.js", "b.js", "#!/usr/bin/env node\nfunction f§(n) { «consider\n¶}\n"},
		{"a.c", "b.c", "void f§(int n) { «consider\n¶}\nint main() {}\n"},
		{"migrations/a.js", "migrations/b.js", "function f§(n) { «consider\n¶}\n"},
		{"A.java", "B.java", "class A§ {\nint other;\nvoid f(int n) { «\n¶}\n}\n"},
		{"A.java", "B.java", "class A§ {\nint n;\nvoid f() { «consider\n¶}\n}\n"},
		{"A.java", "B.java", "import v§.Size;\nclass A§ {\nvoid f(Size n) { «consider\n¶}\n}\n"},
		{"a.rs", "b.rs", "impl A§ {\npub fn f(n: u8) { «consider\nlet a = Self::Empty;\n¶}\n}\n"},
		{"a.cpp", "b.cpp", "struct A§ {\nint n;\nvoid f() { «consider\n¶}\n};\n"},
		{"a.kt", "b.kt", "class A§(var n: Int) {\nfun f() { «consider\n¶}\n}\n"},
		{"a.rb", "b.rb", "class A§\nattr_reader :step\ndef f(n) «consider\n¶end\nend\n"},
		{"scripts/a.js", "templates/a.js", "export function f§(n) { «consider\n¶}\n"},
		{"a.ts", "b.tsx", "function f§(n: number) { «\n¶}\n"},
		{"a.c", "b.c", "#ifdef TLS\nvoid f§(int n) { «\n¶}\n#endif\n"},
		{"a.c", "b.c", "#ifdef TLS§\nvoid f(int n) {\n¶}\n#endif\n"},
		{"a.rs", "b.rs", "#[cfg(feature = \"v§\")]\nfn f(n: u8) {\n¶}\n"},
		{"compat/a.c", "win32/a.c", "void f(int n) {\n¶}\n"},
	} {
		t.Run(c.text, func(t *testing.T) {
			text := strings.Replace(c.text, "¶", numberedLines(8, "n = step(n, %d);\n"), 1)
			original := strings.NewReplacer("§", "1", " «consider", "", " «", "").Replace(text)
			expect(t, "duplicate-body", gittest.Files{c.first: original}, gittest.Files{c.second: strings.ReplaceAll(text, "§", "2")})
		})
	}
}

func TestDuplicateBodyInOneFile(t *testing.T) {
	body := numberedLines(8, "n = step(n, %d);\n")
	expect(t, "duplicate-body", nil, gittest.Files{
		"a.py":   "class A(Base):\n def f(self, n):\n" + indented(body) + " def g(self, n): «\n" + indented(body),
		"A.java": "class A {\nvoid f(int n) {\n" + body + "}\n@Override void g(int n) { «\n" + body + "}\n}\n",
		"a.c":    "#ifdef TLS\nvoid f(int n) {\n" + body + "}\nvoid g(int n) { «\n" + body + "}\n#endif\n",
		"a.rs":   "#[cfg(unix)]\nfn f(n: u8) {\n" + body + "}\n#[cfg(not(unix))]\nfn g(n: u8) {\n" + body + "}\n",
		"a.js":   "function f(n) {" + strings.Repeat("n = f(n, 1);", 8) + "} function g(n) {" + strings.Repeat("n = g(n, 1);", 8) + "}\n",
	})
}

func TestOldCodeUnderANewName(t *testing.T) {
	for _, rule := range []string{"function-too-long", "nesting-too-deep"} {
		expect(t, rule, functions("a", "before", "", 151, 6), functions("a", "after", "", 155, 6))
	}
}

func TestFunctionTooLong(t *testing.T) {
	expect(t, "function-too-long", nil, joined(functions("a", "long", " «", 151, 0), functions("b", "fits", "", 148, 0), gittest.Files{
		"a_test.go":    "package a\nfunc TestTable(t *testing.T) {\nrows := []int{\n" + strings.Repeat("1,\n", 200) + "}\n}\n",
		"list.h":       "#define CODES(V) \\\n" + numberedLines(200, "V(%d) \\\n") + "V(LAST)\n",
		"test_rows.py": "def test_rows():\n    rows = [\n" + strings.Repeat("        1,\n", 100) + "    ]\n" + strings.Repeat("    check(rows)\n", 160),
		"page.tsx":     "function Page() {\nreturn <ul>\n" + strings.Repeat("<li>a</li>\n", 200) + "</ul>\n}\n",
	}))
}

func TestNestingTooDeep(t *testing.T) {
	chain := "if (n) {}" + strings.Repeat(" else if (n) { f() }", 9)
	expect(t, "nesting-too-deep", nil, joined(functions("a", "deep", " «", 1, 6), functions("b", "fits", "", 1, 5), gittest.Files{
		"chain.go":   "package a\nfunc f() { " + chain + " }\n",
		"chain.js":   "function f() { " + chain + " }\n",
		"chain.java": "class A { void f() { " + chain + " } }\n",
		"guard.rb":   "def f\n" + strings.Repeat("if a\n", 5) + "return if b\n" + strings.Repeat("end\n", 6),
		"chain.kt":   "fun f() { " + chain + " }\n",
	}))
	expect(t, "nesting-too-deep", functions("a", "was", "", 1, 6), functions("a", "is", "", 30, 6))
}

func TestNewSymbolUnreferenced(t *testing.T) {
	expect(t, "new-symbol-unreferenced", nil, joined(functions("a", "dead", " «", 1, 0), gittest.Files{
		"note.go":       "package a\n// deadGO is only named here.\nfunc init() { called() }\nfunc Public() {}\n//export hook\nfunc hook() {}\n",
		"used.go":       "package a\nfunc called() {}\nfunc shown() {}\n",
		"page.tmpl":     "{{ shown }}\n",
		"internal/b.go": "package b\nfunc Hidden() {} «\nfunc (T) String() string {}\n",
		"a_test.go":     "package a\nfunc TestA(t *testing.T) {}\nfunc BenchmarkA(b *testing.B) {}\n",
		"routes.py":     "@app.get('/')\ndef index(): pass\n",
		"table.c":       "static void test_pasted(void) {}\nstatic void test_left(void) {} «\nvoid main(void) { RUN(pasted); }\n",
		"visit.py":      "def _on_start(): pass\ndef _off_duty(): pass «\nglobals()[f'_on_{event}']()\n",
		"tests/repo.c":  "void test_repo__opens(void) {}\nstatic void test_lost(void) {} «\n",
		"mock.ts":       "use({ Channel: class FakeChannel {} })\n",
		"tests/ui.rs":   "struct OnlyCompiled;\nfn forgotten() {} «\n",
		"impl.rs":       "impl Drop for A { fn drop(&mut self) {} }\n",
	}))
}

func TestNewSymbolReachedWithoutItsName(t *testing.T) {
	expect(t, "new-symbol-unreferenced", gittest.Files{"env.rb": "class Env\ndef parse?\nend\nend\n"}, gittest.Files{
		"env.rb":           "Env = Struct.new(:a) do\n  def parse?\n  end\nend\n",
		"object.h":         "#define Class(c) &c ## _class\n#define Run(n) tls_ssl_##n##_case()\n",
		"panel.c":          "int Panel_class = 1;\nint Menu_class = 1; «\nvoid tls_ssl_read_case() {}\nvoid tls_ssl_send_case() {} «\nint main() { Class(Panel); Run(read); }\n",
		"bridge.c":         "JNIEXPORT void Java_a_run(int n) {}\nBOOL idle(int n) {} «\n",
		"stream.js":        "class A extends Writable {\n_write() {}\n}\nclass B extends A {\n_idle() {} «\n}\nnew B()\n",
		"env.d.ts":         "interface ImportMeta {}\n",
		"test/types/a.ts":  "function compiles() {}\n",
		"test/a.ts":        "function forgotten() {} «\n",
		"test/ATest.java":  "class ATest {\n@Test void reads() { read(new Bean()); }\nprivate void stale() {} «\n}\nclass Bean {\nprivate void getHidden() {}\n}\n",
		"flags.go":         "package a\nconst (\nnone = 1 << iota\n)\n//nolint:unused\nfunc kept() {}\n// Frees unused rows.\nfunc free() {} «\n",
		"memory-plugin.js": "export const Memory = () => {}\n",
	})
}

func TestNoStutter(t *testing.T) {
	expect(t, "no-stutter", nil, gittest.Files{"a.go": "package ico\ntype IcoEntry int «\ntype Ico int\ntype Icon int\ntype icoFile int\nfunc (Ico) IcoSize() {}\n"})
}

func TestNoShadow(t *testing.T) {
	expect(t, "no-shadow", gittest.Files{"old.py": "def f(id):\n    pass\n"}, gittest.Files{
		"a.go":   "package a\nimport \"net/url\"\nfunc len() {} «\nfunc f(url string) { «\npath := 1\nnew := 2 «\n}\nfunc (T) close() {}\ntype T struct{ max int }\n",
		"a.py":   "def list(): pass «\ndef f(input): «\n    max = 1 «\nclass A:\n    id = 1\n    def open(self): self.type = 1\n",
		"a.ts":   "class Map {} «\nconst Promise = 1 «\nconst process = require('process')\nclass A { fetch() {} }\n",
		"old.py": "def f(id, other):\n    pass\n",
	})
}

func TestAbbreviation(t *testing.T) {
	expect(t, "abbreviation", nil, joined(functions("a", "load_cfg_", " «", 1, 0), functions("b", "cfgless", "", 1, 0)))
	expect(t, "abbreviation", functions("a", "load_cfg_", "", 1, 0), functions("b", "save_cfg_", "", 1, 0))
}

func TestCommentRestatesCode(t *testing.T) {
	expect(t, "comment-restates-code", nil, gittest.Files{
		"a.go": "package a\n// Close closes.\nfunc Close() {\n// Close the file «\nfile.Close()\n// Close the file before renaming it.\nfile.Close()\n}\n",
		"a.py": "# load users «\nload_users()\n# save_users\nsave_users()\n",
		"a.cs": "// Save the order «\norder.Save();\n// Order rows\nvar orderRows = new Rows {\n};\n",
	})
}

func TestTodoWithoutReference(t *testing.T) {
	expect(t, "todo-without-reference", gittest.Files{"old.sh": "# TODO: moved\nx\n"}, gittest.Files{
		"a.go":   "package a\n// TODO: retry «\nvar a = context.TODO()\n// TODO(ana): retry\nvar b = \"TODO: text\"\n// FIXME see #12\nvar c int // HACK «\n// Lists each TODO item.\n",
		"a.odin": "// XXX wrong «\n",
		"a.rb":   "# TODO: https://example.com/1\n",
		"old.sh": "x\ny\nif z; then\n  # TODO: moved\nfi\n",
	})
}

func TestOldFaultsThatAreOnlyEditedAreSpared(t *testing.T) {
	before := gittest.Files{"a.go": "package a\nvar a = 1 // TODO: drop Old\nfunc f() {\n//assert.NoError(t, g())\nh()\n//x := g()\n}\n"}
	after := gittest.Files{"a.go": "package a\nvar a = 1 // TODO: drop New\nfunc f() {\n//require.NoError(t, g())\nh()\n// x := g()\n}\n"}
	before["a.ts"], after["a.ts"] = "try { f() } catch (e) {}\n/*\nold.run()\n*/\n", "try { f() } catch {}\n/*\nfresh.run()\n*/\n"
	before["a.rs"], after["a.rs"] = "fn f() { dbg!(g(1)); }\n", "fn f() { dbg!(g(1, 2)); }\n"
	before["b.ts"], after["b.ts"] = "f().catch(() => {})\ng()\n", "f(1).catch(() => {})\ng()\nh().catch(() => {}) «\n"
	expect(t, "error-swallowed", before, after)
	after["b.ts"] = before["b.ts"]
	expect(t, "debug-leftover", before, after)
	expect(t, "todo-without-reference", before, after)
	expect(t, "commented-out-code", before, after)
}

func TestCommentedOutCode(t *testing.T) {
	expect(t, "commented-out-code", nil, gittest.Files{
		"a.go":      "package a\n// F runs, as in\n//\n//\tx := F()\n//\tx.Stop()\nfunc F() {\n// total := sum(rows) «\ng()\n// Wait (briefly) for the lock to clear.\ng()\n}\n// func old() { «\n// }\nfunc G() {}\n",
		"a.py":      "# for row in rows: «\n#     save(row)\nx = 1\n# Example:\n# y = f(2)\nx = 2\n# n = number of rows in the table\n",
		"a.ts":      "// console.log(x); «\nf()\n// eslint-disable-next-line\nf()\n",
		"a.rs":      "/// let a = f();\n/// g(a);\nfn f() {\n// let b = 1; «\n}\n",
		"a.c":       "void f() {\n/* free(p); */ «\n}\n",
		"a.cs":      "// var a = 1; «\n\n// var b = 2;\n\n// Use(a, b);\nRun();\n// Stop(); «\n",
		"A.java":    "// temp = min(upper, base * 2^attempt)\n// delay = temp / 2\nclass A {}\n",
		"legend.ts": "// L1 = basic password\n// L2 = second factor\nf()\n",
		"tax.py":    "# def old_tax(amount): «\n#     return amount * 3\nx = 1\n",
		"was.ts":    "// Old version:\n// save(rows); «\nf()\n",
		"sum.rs":    "// units = 1000 + 5*1000 = 6000\n// cost = 60 / 6000 = 0.01\n",
	})
}

func TestDebugLeftover(t *testing.T) {
	expect(t, "debug-leftover", nil, gittest.Files{
		"a.go":          "package a\nfunc f() {\nspew.Dump(x) «\nfmt.Println(\"DEBUG\", x) «\nfmt.Println(\"done\")\nif verbose { fmt.Println(\"DEBUG: x\") }\n}\n",
		"a.py":          "breakpoint() «\nprint(f'DEBUG {x}') «\ns = 'breakpoint()'\n# breakpoint()\n",
		"a.js":          "debugger «\nconsole.log(x) «note\nconsole.error(x)\nconsole.log('Listening on port', n)\n",
		"report.js":     strings.Repeat("console.log('The step is done')\n", 3) + "console.log(total)\n",
		"main.js":       "import { f } from 'f'\nconsole.log(f())\nfunction g() {\n  console.log(x) «note\n}\n",
		"library.js":    "import { f } from 'f'\nconsole.log(f()) «note\nexport const a = 1\n",
		"fallback.js":   "if (report) {\n  report(x)\n} else {\n  console.log(x)\n}\n",
		"socket.js":     "console.warn(e)\nconsole.log('Socket closed:', code)\nconsole.log('[socket]', code)\nconsole.log('code', code) «note\n",
		"view.js":       "import chalk from 'chalk'\nexport function show(text) {\n  console.log(chalk.red(text))\n}\n",
		"examples/a.rs": "fn main() {\ndbg!(x);\n}\n",
		"out.cpp":       "void f() {\nstd::cout << \"DEBUG: \" << n; «\nstd::cout << \"Done\";\n}\n",
		"out.php":       "<?php\necho \"DEBUG: $n\"; «\necho \"Done\";\n",
		"adapter.js":    "use({ logInfo: (text) => console.log(text) })\nrows.map((row) => console.log(row)) «note\n",
		"scripts/a.js":  "console.log(x)\n",
		"a.rs":          "fn f() {\ndbg!(x); «\n}\n",
		"a.rb":          "binding.pry «\nbyebug «\n",
		"a.php":         "<?php\nvar_dump($x); «\nob_start();\nvar_dump($y);\n",
		"A.java":        "class A { void f() {\nSystem.out.println(\"DEBUG \" + x); «\n} }\n",
		"a.c":           "void f() {\nfprintf(stderr, \"DEBUG %d\", x); «\n}\n",
		"a.kt":          "fun f() {\nprintln(\"DEBUG x\") «\n}\n",
	})
}

func TestDebugLeftoverSparesPrintsThatAreMeant(t *testing.T) {
	expect(t, "debug-leftover", nil, gittest.Files{
		"mode.js":         "if (env.NODE_ENV === 'development') {\n  f()\n  console.log('[DEBUG] a', a)\n}\nif (!isDev) {\n  console.log('[DEBUG] b', b) «\n}\n",
		"levels.py":       "print('[INFO] ready')\nprint('[DEBUG] reading')\nprint('DEBUG', x) «\n",
		"setting.py":      "print(f'DEBUG: {settings.DEBUG}')\n",
		"handler.js":      "server.on('error', err => {\n  console.log(err.stack)\n  console.log('here') «note\n})\nconsole.log(err) «note\n",
		"run.js":          "console.log('The task is done')\nconsole.log('Output:', out)\nconsole.log(out) «note\n",
		"steps.js":        "console.log(`✓ ${name}`)\nf()\nconsole.log('🔍', name) «note\n",
		"worker.js":       "console.error('hub failed:', e)\nconsole.log('hub probe:', result)\nconsole.log('result', result) «note\n",
		"test/types/a.ts": "on((event) => console.log(event.name))\n",
	})
}

func TestErrorSwallowed(t *testing.T) {
	expect(t, "error-swallowed", gittest.Files{"old.js": "try { f() }\ncatch (e) {\n  report(e)\n}\n"}, gittest.Files{
		"a.go":     "package a\nfunc f() {\n_ = err «\n_ = n\n_ = err // the caller retries\n}\n",
		"a.py":     "try: f()\nexcept Exception: «\n    pass\ntry: f()\nexcept OSError:\n    # It may be gone already.\n    pass\ntry: import a\nexcept ImportError: pass\n",
		"guess.js": "try { return ask() } catch {}\n// Fall back to the default.\nreturn 1\n",
		"ask.py":   "try: loop()\nexcept RuntimeError: pass\nelse: join()\n",
		"a.ts":     "try { f() } catch {} «\ntry { f() } catch (e) { log(e) }\nf().catch(() => {}) «\n",
		"A.java":   "class A { void f() {\ntry { g(); } catch (E e) {} «\ntry { g(); } catch (E ignored) {}\ntry { g(); } catch (E unused) {}\n} }\n",
		"a.rs":     "fn f() { match g() {\nErr(_) => {} «\n_ => {}\n} }\n",
		"a.cpp":    "void f() { try { g(); } catch (...) {} } «\n",
		"a.rb":     "begin\n  f\nrescue => e «\nend\n",
		"a.php":    "<?php\ntry { f(); } catch (E $e) {} «\n",
		"a.kt":     "fun f() {\ntry { g() } catch (e: E) {} «\n}\n",
		"old.js":   "try { f() }\ncatch (e) { «\n}\n",
	})
}

func TestCodeWithoutTestsCountsOnlyNewProductCode(t *testing.T) {
	code := numberedLines(60, "v%d = 1\n")
	before := gittest.Files{"a.js": "f(" + numberedLines(60, "v%d, ") + ")\n", "a.test.js": "f()\n", "scripts/a.test.js": "f()\n"}
	expect(t, "code-without-tests", before, gittest.Files{
		"a.js": "f(\n" + numberedLines(60, "v%d,\n") + ")\n", "scripts/release.js": code, "vite.config.js": code, "a.d.ts": code,
	})
}
