package jobs

import (
	"fmt"
	"maps"
	"path"
	"strings"
	"testing"

	"review/gitsrc/gittest"
)

// pools declare a Pool and a Door, which both have a reset, and an App that has a Pool.
var pools = map[string]gittest.Files{
	".go": {
		"pool.go":      "package conns\n\ntype Pool struct{}\n\nfunc Open() (*Pool, error) {\n\treturn nil, nil\n}\n\nfunc (p *Pool) Reset(n int) {\n\tdrain(n)\n}\n",
		"door.go":      "package conns\n\ntype Door struct{}\n\nfunc (d *Door) Reset(n int) {\n\tunrelated()\n}\n",
		"app/state.go": "package app\n\nimport \"m/conns\"\n\ntype App struct {\n\ta, b *conns.Pool\n\tall map[Key]*conns.Pool\n}\n\ntype Key string\n\ntype Big struct {\n\t*conns.Pool\n}\n\nfunc (a *App) first() *conns.Pool {\n\treturn a.a\n}\n",
	},
	".py": {
		"lib/pool.py": "class Pool:\n    def reset(self, n):\n        drain(n)\n\ndef connect() -> 'Pool | None':\n    return None\n",
		"lib/door.py": "class Door:\n    def reset(self, n):\n        unrelated()\n",
	},
	".ts": {
		"lib/pool.ts": "export class Pool {\n  reset(n) {\n    drain(n);\n  }\n}\n\nexport async function connect(\n  url: string,\n): Promise<Pool> {\n  return make();\n}\n",
		"lib/door.ts": "export class Door {\n  reset(n) {\n    unrelated();\n  }\n}\n",
	},
	".java": {
		"lib/Pool.java": "public class Pool {\n  public void reset(int n) {\n    drain(n);\n  }\n\n  public void reset(int n, Map<A, B> m) {\n    unrelated();\n  }\n\n  static Pool shared() {\n    count++;\n    return null;\n  }\n}\n",
		"lib/Door.java": "public class Door {\n  public void reset(int n) {\n    unrelated();\n  }\n}\n",
	},
	".kt": {
		"lib/Pool.kt": "open class Pool {\n    fun reset(n: Int) {\n        drain(n)\n    }\n}\n",
		"lib/Door.kt": "class Door {\n    fun reset(n: Int) {\n        unrelated()\n    }\n}\n",
	},
	".rs": {
		"lib/pool.rs": "pub struct Pool;\n\nimpl Pool {\n    pub fn open() -> Result<Self> {\n        todo!()\n    }\n\n    pub fn reset(&self, n: u8) {\n        drain(n);\n    }\n}\n",
		"lib/door.rs": "pub struct Door;\n\nimpl Door {\n    pub fn reset(&self, n: u8) {\n        unrelated();\n    }\n}\n",
	},
	".cc": {
		"lib/pool.h":  "class Pool {\n public:\n  void reset(int n);\n};\n",
		"lib/pool.cc": "void Pool::reset(int n) {\n  drain(n);\n}\n",
		"lib/door.cc": "class Door {\n  void reset(int n) {\n    unrelated();\n  }\n};\n",
	},
	".cs": {
		"lib/Pool.cs": "namespace Lib;\n\npublic class Pool\n{\n    public void reset(int n, bool hard = false)\n    {\n        drain(n);\n    }\n\n    public void reset(int n, int m, bool hard = false)\n    {\n        count++;\n        count++;\n        unrelated();\n    }\n}\n",
		"lib/Door.cs": "namespace Lib;\n\npublic class Door\n{\n    public void reset(int n)\n    {\n        unrelated();\n    }\n}\n",
	},
	".swift": {
		"lib/Pool.swift":     "class Pool {\n}\n",
		"lib/Pool+Use.swift": "extension Pool {\n    func reset(_ n: Int) {\n        drain(n)\n    }\n}\n",
		"lib/Door.swift":     "class Door {\n    func reset(_ n: Int) {\n        unrelated()\n    }\n}\n",
	},
	".dart": {
		"lib/pool.dart": "class Pool {\n  void reset(int n) {\n    drain(n);\n  }\n}\n",
		"lib/door.dart": "class Door {\n  void reset(int n) {\n    unrelated();\n  }\n}\n",
	},
	".scala": {
		"lib/Pool.scala": "class Pool:\n  def reset(n: Int) =\n    drain(n)\n",
		"lib/Door.scala": "class Door:\n  def reset(n: Int) =\n    unrelated()\n",
	},
	".groovy": {
		"lib/Pool.groovy": "class Pool {\n  void reset(int n) {\n    drain(n)\n  }\n}\n",
		"lib/Door.groovy": "class Door {\n  void reset(int n) {\n    unrelated()\n  }\n}\n",
	},
	".sol": {
		"lib/Pool.sol": "contract Pool {\n  function reset(uint n) public {\n    drain(n);\n  }\n}\n",
		"lib/Door.sol": "contract Door {\n  function reset(uint n) public {\n    unrelated();\n  }\n}\n",
	},
	".php": {
		"lib/Pool.php": "<?php\nclass Pool {\n  function reset($n) {\n    drain(n);\n  }\n}\n",
		"lib/Door.php": "<?php\nclass Door {\n  function reset($n) {\n    unrelated();\n  }\n}\n",
	},
	".rb": {
		"lib/pool.rb": "class Pool\n  def reset(n)\n    drain(n)\n  end\nend\n",
		"lib/door.rb": "class Door\n  def reset(n)\n    unrelated()\n  end\nend\n",
	},
}

func TestWrittenTypesTellWhoseMethodIsCalled(t *testing.T) {
	const goFile = "package app\n\nimport c \"m/conns\"\n\n"
	for file, code := range map[string]string{
		"app/parameter.go": goFile + "func run(x, y *c.Pool) {\n\tx.Reset(41)\n}\n",
		"app/result.go":    goFile + "func run() {\n\tx, err := c.Open()\n\tx.Reset(41)\n}\n",
		"app/literal.go":   goFile + "func run() {\n\tx := &c.Pool{\n\t\tsize: 1,\n\t}\n\tx.Reset(41)\n}\n",
		"app/field.go":     goFile + "func (s *App) run() {\n\ts.a.Reset(41)\n}\n",
		"app/chain.go":     goFile + "func (s *App) run() {\n\ts.first().\n\t\tReset(41)\n}\n",
		"app/loop.go":      goFile + "func (s *App) run() {\n\tfor _, x := range s.all {\n\t\tx.Reset(41)\n\t}\n}\n",
		"app/embedded.go":  goFile + "func (s Big) run() {\n\ts.Reset(41)\n}\n",
		"lib/field.py":     "class App:\n    def __init__(self, given: Pool):\n        self._x = given\n\n    def run(self):\n        self._x.reset(41)\n",
		"lib/result.py":    "def run():\n    x = connect()\n    x.reset(41)\n",
		"lib/property.py":  "class App:\n    @property\n    def x(self) -> Pool:\n        return make()\n\n    def run(self):\n        self.x.reset(41)\n",
		"lib/heir.py":      "class Big(Pool, Generic[Door]):\n    def run(self):\n        self.reset(41)\n",
		"lib/super.py":     "class Big(Pool):\n    def reset(self, n):\n        super().reset(41)\n",
		"lib/field.ts":     "class App {\n  constructor(private x?: Pool) {}\n\n  run() {\n    this.x?.reset(41);\n  }\n}\n",
		"lib/awaited.ts":   "async function run() {\n  const x = await connect(\n    url,\n  );\n  x.reset<Size>(41);\n}\n",
		"lib/list.ts":      "function run(all: Pool[]) {\n  for (const x of all) {\n    x.reset(41);\n  }\n}\n",
		"lib/Field.java":   "class Field {\n  private final List<Pool> all = null;\n\n  void run() {\n    all.get(0).reset(41);\n  }\n}\n",
		"lib/Chain.java":   "class Chain {\n  void run() {\n    var x = Pool.shared();\n    x\n      .reset(41);\n  }\n}\n",
		"lib/Heir.java":    "class Heir extends Pool {\n  void run() {\n    reset(41);\n  }\n}\n",
		"lib/Field.kt":     "class Field(private val x: Pool) {\n    fun run() {\n        x.reset(41)\n    }\n}\n",
		"lib/Heir.kt":      "class Heir(val x: Door) : Pool() {\n    fun run() {\n        reset(41)\n    }\n}\n",
		"lib/result.rs":    "fn run() {\n    let x = Pool::open()?;\n    x.reset(41);\n}\n",
		"lib/locked.rs":    "struct App {\n    x: Arc<Mutex<Pool>>,\n}\n\nimpl App {\n    fn run(&self) {\n        self.x.lock().unwrap().reset(41);\n    }\n}\n",
		"lib/field.cc":     "class App {\n  void run() {\n    x_->reset(41);\n  }\n  Pool* x_;\n};\n",
		"lib/guarded.cc":   "class App {\n  void run() {\n    x_.reset(41);\n  }\n  Pool x_ GUARDED_BY(mutex_);\n};\n",
		"app/distant.cc":   "#include \"all.h\"\n\nvoid run(Pool* x) {\n  x->reset(41);\n}\n",
		"app/Field.cs":     "using Lib;\n\nclass Field\n{\n    private readonly Pool? _x;\n\n    void Run()\n    {\n        _x?.reset(41);\n    }\n}\n",
		"lib/sub/Loop.cs":  "class Loop\n{\n    void Run(List<Pool> all)\n    {\n        foreach (var x in all)\n            x.reset(41);\n    }\n}\n",
		"lib/Heir.cs":      "class Heir : Pool\n{\n    public new void reset(int n) => base.reset(41);\n}\n",
		"app/Field.swift":  "struct Field {\n    let x: Pool\n\n    func run() {\n        x.reset(41)\n    }\n}\n",
		"app/field.dart":   "import '../lib/pool.dart';\n\nvoid run(Pool x) {\n  x.reset(41);\n}\n",
		"lib/Run.scala":    "object Run:\n  def run(x: Pool) =\n    x.reset(41)\n",
		"lib/Run.groovy":   "class Run {\n  def run(Pool x) {\n    x.reset(41)\n  }\n}\n",
		"lib/Heir.sol":     "contract Heir is Pool {\n  function run() public {\n    reset(41);\n  }\n}\n",
		"lib/Field.php":    "<?php\nclass Field {\n  private Pool $x;\n\n  function run() {\n    $this->x->reset(41);\n  }\n}\n",
		"lib/field.rb":     "class App\n  def initialize\n    @x = Pool.new\n  end\n\n  def run\n    @x.reset(41)\n  end\nend\n",
	} {
		files := maps.Clone(pools[path.Ext(file)])
		files[file] = code
		t.Run(file+", called", func(t *testing.T) {
			edited(t, files, file, "(41)", "(42)").wantShown([]string{"drain(n)"}, []string{"unrelated"})
		})
		for declaring, text := range files {
			if strings.Contains(text, "drain(n)") {
				t.Run(file+", changed", func(t *testing.T) {
					edited(t, files, declaring, "drain(n)", "drain(0)").wantShown([]string{"(41)"}, nil)
				})
				t.Run(file+", renamed", func(t *testing.T) {
					edited(t, files, declaring, "eset(", "estart(").wantShown([]string{"(41)"}, nil)
				})
			} else if strings.Contains(text, "unrelated()") {
				t.Run(file+", a namesake changed", func(t *testing.T) {
					edited(t, files, declaring, "unrelated()", "other()").wantShown(nil, []string{"(41)"})
				})
			}
		}
	}
}

func TestAListsMethodIsNotItsElements(t *testing.T) {
	edited(t, gittest.Files{
		"a/Run.java":  "import b.Cart;\n\nclass Run {\n  void run(List<Cart> carts) {\n    carts.clear();\n    log(1);\n  }\n}\n",
		"b/Cart.java": "class Cart {\n  void clear() { unrelated(); }\n" + strings.Repeat("\n", 20) + "}\n",
		"b/Bag.java":  "class Bag {\n  void clear() { unrelated(); }\n}\n",
	}, "b/Cart.java", "unrelated", "other").wantShown(nil, []string{"carts.clear"})
}

func TestAMethodWithALibrarysNameIsFoundByItsType(t *testing.T) {
	for name, code := range map[string]string{
		"an option":  "def run(x: Optional[Cart]):\n    x.clear(41)\n",
		"an element": "def run(all: list[Cart]):\n    all[0].clear(41)\n",
		"a loop":     "def run(all: list[Cart]):\n    for x in all:\n        x.clear(41)\n",
	} {
		t.Run(name, func(t *testing.T) {
			edited(t, gittest.Files{
				"run.py":  code,
				"cart.py": "class Cart:\n    def clear(self, n):\n        drain(n)\n",
				"bag.py":  "class Bag:\n    def clear(self, n):\n        pass\n",
			}, "cart.py", "drain", "empty").wantShown([]string{"clear(41)"}, nil)
		})
	}
}

func TestAnOverrideIsShownWithTheCallersOfWhatItOverrides(t *testing.T) {
	edited(t, gittest.Files{
		"lib/shape.py":  "class Shape:\n    def area(self):\n        return 0\n",
		"lib/circle.py": "class Circle(Shape):\n    def area(self):\n        return 3\n",
		"lib/draw.py":   "def draw(x: Shape):\n    return 41 / x.area()\n",
	}, "lib/circle.py", "3", "None").wantShown([]string{"41 / x.area()"}, nil)
}

func TestAConstructorIsShownWithItsHeirs(t *testing.T) {
	edited(t, gittest.Files{
		"lib/base.py": "class Base:\n    def __init__(self, url):\n        pass\n",
		"lib/page.py": "from lib.base import Base\n\nclass Page(Base):\n    def __init__(self):\n        super().__init__(url=41)\n",
	}, "lib/base.py", "url", "address").wantShown([]string{"url=41"}, nil)
}

func TestACallerIsFoundAmongManyFilesWithItsName(t *testing.T) {
	files := maps.Clone(pools[".go"])
	files["z/run.go"] = "package z\n\nimport \"m/conns\"\n\nfunc run(x *conns.Pool) {\n\tx.Reset(41)\n}\n"
	for i := range 40 {
		files[fmt.Sprintf("a/f%d.go", i)] = "package a\n\nfunc f(x *bytes.Buffer) {\n\tx.Reset()\n}\n"
	}
	edited(t, files, "pool.go", "drain(n)", "drain(0)").wantShown([]string{"Reset(41)"}, []string{"Buffer"})
}

func TestACallerWithLongLinesIsNarrowed(t *testing.T) {
	long := strings.Repeat("    log('"+strings.Repeat("word ", 50)+"')\n", 8)
	edited(t, gittest.Files{
		"row.py": "def parse_row(text):\n    check(text)\n    return text\n",
		"run.py": "def run():\n" + long + "    parse_row(41)\n" + long,
	}, "row.py", "check", "verify").wantShown([]string{"parse_row(41)"}, nil)
}

func TestTypesThatReferToEachOtherEnd(t *testing.T) {
	edited(t, gittest.Files{
		"a.py": "class A(B):\n    def __init__(self):\n        self.x = self.y\n        self.y = self.x\n\n    def run(self):\n        self.x.reset(41)\n",
		"b.py": "class B(A):\n    pass\n\nclass C:\n    def reset(self, n):\n        pass\n",
	}, "a.py", "41", "42").wantShown([]string{"reset(42)"}, nil)
}

func TestACFunctionIsFoundWhereEachPlatformDefinesIt(t *testing.T) {
	files := gittest.Files{
		"src/unix/udp.c":  "int udp_close(int n) {\n  drain(n);\n}\n",
		"src/win/udp.c":   "int udp_close(int n) {\n  other(n);\n}\n",
		"src/test_log.c":  "static int udp_close(int n) {\n  unrelated();\n}\n",
		"src/common.h":    "int udp_close(int unrelated,\n  int m);\n",
		"src/common.c":    "void stop(void) {\n  udp_close(41);\n}\n",
		"src/unix/core.c": "void finish(void) {\n  udp_close(51);\n}\n",
	}
	t.Run("changed", func(t *testing.T) {
		edited(t, files, "src/unix/udp.c", "drain", "empty").wantShown([]string{"(41)", "(51)"}, []string{"unrelated"})
	})
	t.Run("called from above", func(t *testing.T) {
		edited(t, files, "src/common.c", "41", "42").wantShown([]string{"drain(n)", "other(n)"}, []string{"unrelated"})
	})
	t.Run("called from one folder", func(t *testing.T) {
		edited(t, files, "src/unix/core.c", "51", "52").wantShown([]string{"drain(n)"}, []string{"other(n)"})
	})
}

func TestARenamedFunctionIsShownWithCallsBeforeImports(t *testing.T) {
	files := gittest.Files{"rows.py": "def parse_row(text):\n    return text\n", "idle.py": "from rows import parse_row  # idle\n"}
	for i := range 20 {
		files[fmt.Sprintf("run%d.py", i)] = "from rows import parse_row\n" + strings.Repeat("\n", 12) + "def run():\n    parse_row(41)\n"
	}
	edited(t, files, "rows.py", "parse_row", "read_row").wantShown([]string{"parse_row(41)", "# idle"}, nil)
}

func TestAnArraysMethodIsNotTheProjectsFunction(t *testing.T) {
	edited(t, gittest.Files{
		"lib/find.js": "export function findIndex(list) {\n  drain(list);\n}\n",
		"app/run.js":  "function run(rows) {\n  rows.findIndex(unrelated);\n}\n",
	}, "lib/find.js", "drain", "empty").wantShown(nil, []string{"unrelated"})
}

func TestAnOverrideAmongManyIsShownWithItsParentsCall(t *testing.T) {
	files := gittest.Files{"base/command.py": "class BaseCommand:\n    def run(self):\n        return self.handle(41)\n\n    def handle(self, n):\n        pass\n"}
	for i := range 40 {
		files[fmt.Sprintf("app/c%d.py", i)] = fmt.Sprintf("class Command%d(BaseCommand):\n    def handle(self, n):\n        drain(n)\n", i)
	}
	edited(t, files, "app/c7.py", "drain", "empty").wantShown([]string{"handle(41)"}, nil)
}

func TestAnOverrideIsShownWithACallOnAValueNamedAfterItsParent(t *testing.T) {
	edited(t, gittest.Files{
		"lib/shape.py":  "class Shape:\n    def area(self):\n        return 0\n",
		"lib/circle.py": "class Circle(Shape):\n    def area(self):\n        return 3\n",
		"lib/draw.py":   "def draw(shape):\n    return 41 / shape.area()\n",
	}, "lib/circle.py", "3", "None").wantShown([]string{"41 / shape.area()"}, nil)
}
