package jobs

import (
	"strings"
	"testing"

	"review/gitsrc/gittest"
)

func TestCallersAndCalleesAreShownInLanguagesWithNoParser(t *testing.T) {
	for name, files := range map[string][4]string{
		"C#":               {"lib/Rows.cs", "static class Rows\n{\n    public static int Parse(string s)\n    {\n        drain(n);\n    }\n}\n", "app/Run.cs", "class Run\n{\n    int Go() => Rows.Parse(41);\n}\n"},
		"a C# extension":   {"lib/Sizes.cs", "static class Sizes\n{\n    public static long Bytes(this int n, int m) => drain(n);\n\n    public static long Bytes(this long n) => 1;\n}\n", "app/Run.cs", "using Lib;\n\nclass Run\n{\n    long Go() => 2.Bytes(41);\n}\n"},
		"Scala":            {"lib/Rows.scala", "object Rows:\n  def parse(n: Int) =\n    drain(n)\n", "app/Run.scala", "object Run:\n  def go = Rows.parse(41)\n"},
		"shell":            {"lib/log.sh", "die() {\n  drain(n)\n}\n", "bin/run.sh", ". \"$ROOT/lib/log.sh\"\n\nmain() {\n  die '(41)'\n}\n"},
		"a quoted command": {"lib/v.sh", "get_version() {\n  drain(n)\n}\n", "bin/tool", "#!/bin/sh\nv=\"$(get_version '(41)')\"\n"},
		"two scripts":      {"lib/helpers", "#!/usr/bin/env bash\n\ndie() {\n  drain(n)\n}\n", "bin/tool", "#!/bin/sh\n. \"$ROOT/lib/helpers\"\n\nmain() {\n  die '(41)'\n}\n"},
		"Swift":            {"Money.swift", "func formatMoney(_ n: Int) {\n  drain(n)\n}\n", "Run.swift", "func go() {\n  print(\"x \\(formatMoney(41))\")\n}\n"},
		"Lua":              {"lua/rows/init.lua", "function M.parse(n)\n  drain(n)\nend\n", "lua/run.lua", "local rows = require \"rows\"\n\nlocal function go()\n  rows.parse(41)\nend\n"},
		"Elixir":           {"lib/rows.ex", "defmodule App.Rows do\n  def parse(n) do\n    drain(n)\n  end\nend\n", "web/run.ex", "defmodule Run do\n  def go, do: Rows.parse(41)\nend\n"},
		"Perl":             {"lib/Rows.pm", "sub parse {\n  drain(n);\n}\n", "bin/run.pl", "use Rows;\n\nsub go {\n  Rows::parse(41);\n}\n"},
		"a Vue component":  {"src/lib/rows.ts", "export function parse(n) {\n  drain(n);\n}\n", "src/ui/Run.vue", "<script setup>\nimport { parse as read } from '@/lib/rows';\n\nfunction go() {\n  read(41);\n}\n</script>\n"},
	} {
		declaring, calling := files[0], files[2]
		base := gittest.Files{declaring: files[1], calling: files[3]}
		t.Run(name+", changed", func(t *testing.T) {
			edited(t, base, declaring, "drain(n)", "drain(0)").wantShown([]string{"(41)"}, nil)
		})
		t.Run(name+", called", func(t *testing.T) {
			edited(t, base, calling, "(41)", "(42)").wantShown([]string{"drain(n)"}, nil)
		})
	}
}

func TestAScriptWithNoExtensionIsShownByFunction(t *testing.T) {
	edited(t, gittest.Files{"bin/changelog": "#!/usr/bin/env python3\ndef load_rows(n):\n    drain(n)\n" + strings.Repeat("    step()\n", 40) + "    return 1\n\ndef idle():\n    unrelated()\n\ndef main():\n    load_rows(41)\n"},
		"bin/changelog", "return 1", "return 2").wantShown([]string{"drain(n)", "(41)"}, []string{"unrelated"})
}

func TestOnlyLuaNamesAnInitFileAfterItsFolder(t *testing.T) {
	edited(t, gittest.Files{
		"src/cmd/init.rs":  "pub fn execute(n: u8) {\n    drain(n);\n}\n",
		"src/cmd/build.rs": "pub fn execute(n: u8) {\n}\n",
		"src/main.rs":      "fn main() {\n    cmd::init::execute(41);\n}\n",
	}, "src/cmd/init.rs", "drain", "empty").wantShown([]string{"(41)"}, nil)
}

func TestAnExtensionMethodIsToldByTheTypeThatItExtends(t *testing.T) {
	files := gittest.Files{"api/Run.cs": "class Run\n{\n    void Go(Tag tag)\n    {\n        tag.ToRow(41);\n    }\n}\n"}
	for name, body := range map[string]string{"Tag": "drain(n)", "User": "unrelated()", "Post": "unrelated()"} {
		files["api/"+name+".cs"] = "class " + name + "\n{\n}\n"
		files["api/"+name+"Rows.cs"] = "static class " + name + "Rows\n{\n    public static Row ToRow(this " + name + " x, int n) => " + body + ";\n}\n"
	}
	edited(t, files, "api/Run.cs", "41", "42").wantShown([]string{"drain(n)"}, []string{"unrelated"})
}

func TestOnlyDefectsReadsASketchedFile(t *testing.T) {
	r := newRig(t, gittest.Files{"Old.cs": "class Old\n{\n}\n"}, "tests", "duplication", "claims", "namer")
	r.Stage(gittest.Files{"Cart.cs": "class Cart\n{\n    // Never fails, whatever the order holds.\n    public void PayOrder() { }\n}\n"})
	if shown := r.shown(); strings.Contains(shown, "PayOrder") {
		t.Errorf("shown:\n%s", shown)
	}
}

func TestADocCommentIsShownWithoutItsTags(t *testing.T) {
	edited(t, gittest.Files{
		"Rows.cs": "class Rows\n{\n    /// <summary>\n    /// May be null.\n    /// </summary>\n    /// <returns>A row.</returns>\n    public static Row ParseRow(int n) => null;\n" + strings.Repeat("\n", 12) + "}\n",
		"Run.cs":  "class Run\n{\n    Row Go() => Rows.ParseRow(41);\n}\n",
	}, "Run.cs", "41", "42").wantShown([]string{"May be null.", "A row."}, []string{"summary"})
}

func TestATemplateAndItsScriptAreShownTogether(t *testing.T) {
	files := gittest.Files{"Cart.vue": "<template>\n  <p @click=\"save(41)\" title=\"unrelated\">" + strings.Repeat("\n  <br>", 45) +
		"\n</template>\n<script>\nexport default {\n  methods: {\n    save(n) {\n      drain(n);\n    },\n    unrelated() {\n      idle();\n    },\n  },\n};\n</script>\n"}
	t.Run("changed", func(t *testing.T) {
		edited(t, files, "Cart.vue", "drain", "empty").wantShown([]string{"save(41)"}, nil)
	})
	t.Run("called", func(t *testing.T) {
		edited(t, files, "Cart.vue", "41", "42").wantShown([]string{"drain(n)"}, []string{"idle"})
	})
}
