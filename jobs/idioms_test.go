package jobs

import (
	"fmt"
	"testing"

	"review/gitsrc/gittest"
)

func TestUsersAreFoundInEachLanguagesIdiom(t *testing.T) {
	// The first file is edited, and the second has the user, by the number 41.
	for name, c := range map[string]struct{ file, text, old, replacement, user, uses string }{
		"a predicate":         {"user.rb", "class User\n  def adult?\n    age > 17\n  end\nend\n", "17", "18", "run.rb", "def go(u)\n  41 if u.adult?\nend\n\ndef idle(u)\n  unrelated(u.adult)\nend\n"},
		"a setter":            {"user.rb", "class User\n  def nick=(n)\n    @n = n\n  end\nend\n", "= n\n", "= n.strip\n", "run.rb", "def go(u)\n  u.nick = 41\nend\n\ndef idle(u)\n  unrelated(u.nick)\nend\n"},
		"a reader":            {"user.rb", "class User\n  attr_reader :nick_name\nend\n", "nick_name", "nick", "run.rb", "def go(u)\n  u.nick_name * 41\nend\n"},
		"an enumerator":       {"color.h", "enum {\n  COLOR_RED = 1,\n  COLOR_BLUE = 2\n};\n", "= 1", "= 0", "run.c", "int go() {\n  return 41 & COLOR_RED;\n}\n\nint idle() {\n  return unrelated(COLOR_BLUE);\n}\n"},
		"a typedef":           {"user.h", "typedef struct user_s user_t;\n\nstruct user_s {\n  char nick_name[64];\n};\n", "64", "16", "run.c", "int go(user_t *u) {\n  return u->nick_name[41];\n}\n"},
		"a default":           {"clamp.h", "int ClampAge(int a, int max = 100);\n", "100", "10", "run.cc", "int ClampAge(int a, int max) {\n  return a;\n}\n\nint go() {\n  return ClampAge(41);\n}\n"},
		"a namespace":         {"lib/math.h", "namespace util {\ninline int Clamp(int a) {\n  return a;\n}\n}\n", "return a", "return 0", "app/run.cc", "int go() {\n  return util::Clamp(41);\n}\n"},
		"a variable":          {"user.h", "class User {\n  User(int a) {\n    age = a;\n  }\n};\n", "= a", "= 1 / a", "run.cc", "#include \"user.h\"\nvoid go() {\n  User u(41);\n}\n\nUser idle() {\n  return unrelated();\n}\n"},
		"a property":          {"User.kt", "class User(val age: Int) {\n    val adult: Boolean\n        get() = age > 17\n}\n", "17", "18", "Run.kt", "fun go(u: User): Int {\n    return if (u.adult) 41 else 0\n}\n"},
		"a block":             {"Retry.kt", "fun withRetry(block: () -> Unit) {\n    block()\n}\n", "    block()", "    idle()", "Run.kt", "fun go() {\n    withRetry { pay(41) }\n}\n"},
		"an import":           {"util/Text.kt", "package acme.util\n\nfun slugify(n: Int) {\n    trim(n)\n}\n", "trim", "cut", "web/Run.kt", "import acme.util.slugify\n\nfun go() {\n    slugify(41)\n}\n"},
		"a builder":           {"lib.rs", "impl Builder {\n    fn max_columns(&self, n: u8) {\n        keep(n);\n    }\n}\n", "keep", "drop", "run.rs", "fn idle(x: Args) {\n    unrelated(x.max_columns);\n}\n\nfn go() {\n    make().max_columns(41);\n}\n"},
		"a field":             {"conf/conf.go", "package conf\n\ntype Conf struct {\n\tMaxAge int // seconds\n}\n", "int // seconds", "int64 // milliseconds", "run.go", "package a\n\nfunc run() {\n\tsleep(load().MaxAge * 41)\n}\n"},
		"a callable":          {"Sorter.php", "<?php\nclass Sorter {\n  function compare($a) {\n    keep($a);\n  }\n}\n", "keep", "drop", "Run.php", "<?php\nfunction go(Sorter $s) {\n  usort(41, [$s, 'compare']);\n}\n"},
		"joined strings":      {"Op.php", "<?php\nclass Op {\n  static function format($a) {\n    keep($a);\n  }\n}\n", "keep", "drop", "Run.php", "<?php\nclass NoOp {\n  static function format($a) {}\n}\n\nfunction idle() {\n  unrelated('-' . NoOp::format(1));\n}\n\nfunction go() {\n  say('-' . Op::format(41));\n}\n"},
		"a promoted property": {"Repo.php", "<?php\nclass Repo {\n  function find($a) {\n    keep($a);\n  }\n}\n", "keep", "drop", "web/Run.php", "<?php\nuse App\\Repo;\nclass Other {\n  function find($a) {}\n}\nclass Run {\n  function __construct(\n    private readonly Repo $rows,\n  ) {}\n\n  function go() {\n    $this->rows->find(41);\n  }\n}\n"},
		"a private method":    {"a.rb", "class Base\n  private def load_user(n)\n    keep(n)\n  end\nend\n", "keep", "drop", "run.rb", "class Run < Base\n  def go\n    load_user(41)\n  end\nend\n"},
		"a quoted type":       {"c.py", "class Store:\n    def load_user(self, n):\n        keep(n)\n", "keep", "drop", "u.py", "def run(s: Optional[\"Store\"]):\n    s.load_user(41)\n"},
		"a condition":         {"c.py", "class Store:\n    def load_user(self, n):\n        keep(n)\n", "keep", "drop", "u.py", "def run(s):\n    if not s: return None\n    s.load_user(41)\n"},
		"a template":          {"c.h", "class Store {\n  void loadUser(int n) { keep(n); }\n};\n", "keep", "drop", "u.cc", "template <typename Backend>\nvoid run(Backend& s) {\n  s.loadUser(41);\n}\n"},
		"a pointer's target":  {"c.c", "void reset_row(int *p) {\n  /* reset */\n  *p = 0;\n  keep(p);\n}\n", "  *p = 0;\n", "", "u.c", "void run() {\n  reset_row(41);\n}\n"},
		"a C# property":       {"User.cs", "class User\n{\n    public string Name { get; set; }\n}\n", "string", "string?", "Run.cs", "class Run\n{\n    User _u;\n\n    int Go() => _u.Name.Length + 41;\n}\n"},
	} {
		t.Run(fmt.Sprint(c.file, ", ", name), func(t *testing.T) {
			edited(t, gittest.Files{c.file: c.text, c.user: c.uses}, c.file, c.old, c.replacement).wantShown([]string{"41"}, []string{"unrelated"})
		})
	}
}

func TestAFieldOfAnotherTypeIsNoUser(t *testing.T) {
	edited(t, gittest.Files{
		"a.go": "package a\n\ntype Conf struct {\n\tMaxAge int\n}\n",
		"b.go": "package a\n\ntype Cookie struct {\n\tMaxAge int\n}\n\nfunc run(c Cookie) {\n\tunrelated(c.MaxAge)\n}\n",
	}, "a.go", "int", "uint").wantShown(nil, []string{"unrelated"})
}
