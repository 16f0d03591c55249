package outline

import (
	"slices"
	"testing"
)

var sketches = []sample{
	{"A.cs", `using System;
namespace Shop
{
    /// Why.
    [Serializable]
    public sealed partial class Cart<T> : Base
        where T : new()
    {
        const int Limit = 3;
        private readonly List<T> _items = new();
        public int Count { get; set; }
        bool ICart.Empty => Count == 0;
        public Cart(int size)
            : base(size)
        {
        }
        public async Task<(int a, int b)> Pay<U>(
            U card)
        {
#if DEBUG
            int Local() { return 1; }
#endif
            var text = @"
at the margin";
        }
        // void Gone() {}
        abstract void Reset();
    }
}
`, []string{"type Cart 4:5-28", "const Cart.Limit 9:9-9", "method Cart.Empty 12:12-12", "method Cart.Cart 13:13-16", "method Cart.Pay 17:17-25", "method Cart.Reset 26:27-27"}},
	{"Program.cs", "var app = Build();\nawait Run(app);\nreturn Finish(app);\n", []string{"var app 1:1-1"}},
	{"a.swift", "final class A {\n  @objc init() {}\n  var total: Int {\n    1\n  }\n}\nextension A {\n  package class func make() -> A {\n    let s = \"\"\"\nfunc no() {\n\"\"\"\n  }\n}\n",
		[]string{"type A 1:1-6", "method A.init 2:2-2", "method A.total 3:3-5", "method A.make 8:8-12"}},
	{"a.dart", "class A {\n  A.named();\n  Future<void> run({\n    int n = 1,\n  }) async {\n    go();\n  }\n}\n", []string{"type A 1:1-8", "method A.named 2:2-2", "method A.run 3:3-7"}},
	{"a.scala", "object A:\n  private[p] def f(n: Int): Int =\n    n + 1\n\n  def g = 2\n", []string{"type A 1:1-5", "method A.f 2:2-3", "method A.g 5:5-5"}},
	{"a.sh", "usage() {\n  cat <<END\nusage: a\nEND\n}\nfunction stop {\n  :\n}\necho class A\nusage\n", []string{"func usage 1:1-5", "func stop 6:6-8"}},
	{"a.lua", "local function a()\nend\nM.b = function()\n  return 1\nend\nfunction Job:run() end\n", []string{"func a 1:1-2", "func b 3:3-5", "method Job.run 6:6-6"}},
	{"b.sh", "a() {\n  cat <<-'END'\n}\n\tEND\n  awk '\nfunction no() {\n}'\n  n=$((1 << BITS))\n}\nb() { :; }\n", []string{"func a 1:1-9", "func b 10:10-10"}},
	{"b.cs", "class A {\n  void F() {\n    Run(@\"\"\"\n  }\nclass B {\\\");\n  }\n}\n", []string{"type A 1:1-7", "method A.F 2:2-6"}},
	{"b.lua", "function a()\n  s = [[\nend\n]]\nend\n", []string{"func a 1:1-5"}},
	{"a.ex", "defmodule App.Cart do\n  def ok?(c) do\n    c\n  rescue\n    _ -> nil\n  end\nend\n", []string{"type Cart 1:1-7", "method Cart.ok 2:2-6"}},
	{"a.zig", "pub const A = struct {\n    pub fn f() void {\n    }\n};\n", []string{"type A 1:1-4", "method A.f 2:2-3"}},
	{"a.odin", "A :: struct {\n}\nmain :: proc() {\n\tgo()\n}\n", []string{"type A 1:1-2", "func main 3:3-5"}},
	{"a.sql", "select f(1) from t;\n", nil},
	{"A.vue", "<template>\n  <b>function no() {}</b>\n</template>\n<script setup lang=\"ts\" generic=\"T extends A<B>\">\nfunction save() {\n}\n</script>\n", []string{"func save 5:5-6"}},
	{"A.astro", "---\nfunction load() {\n}\n---\n<b>hi</b>\n", []string{"func load 2:2-3"}},
}

func TestSketches(t *testing.T) {
	for _, sample := range sketches {
		if got := Parse(sample.path, sample.text); got.Parsed() || !slices.Equal(summary(got), sample.want) {
			t.Errorf("%s:\n got %q\nwant %q", sample.path, summary(got), sample.want)
		}
	}
}

func TestASketchTellsABodyFromNone(t *testing.T) {
	for path, text := range map[string]string{
		"A.cs":    "abstract class A\n{\n    abstract void F(int n = 1);\n    int G()\n        => 1;\n}\n",
		"a.swift": "class A {\n  func f() -> Int\n  func g()\n  {\n  }\n}\n",
		"a.scala": "trait A {\n  def f(): Int\n  def g(): Int = f()\n}\n",
	} {
		if got := Parse(path, text).Decls; got[1].Body != 0 || got[2].Body == 0 {
			t.Errorf("%s: %+v", path, got)
		}
	}
}
