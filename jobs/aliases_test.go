package jobs

import (
	"strings"
	"testing"

	"review/gitsrc/gittest"
)

func TestCodeThatIsImportedUnderAnotherNameIsShownWithItsCaller(t *testing.T) {
	const (
		body   = "(text) {\n  return lookUp(text);\n}\n"
		caller = "\n\nexport function show(t) {\n  return go(t).length;\n}\n"
	)
	for name, c := range map[string]struct{ file, declares, user, uses string }{
		"no name":        {"lib/parse-row.js", "export default function " + body, "app/a.js", "import go from '../lib/parse-row.js';" + caller},
		"an arrow":       {"lib/row.ts", "export default async (text) => {\n  return lookUp(text);\n};\n", "app/a.ts", "import go, { other } from '../lib/row.js';" + caller},
		"a default":      {"lib/row/index.js", "export default function split" + body, "app/a.js", "import go from '@/lib/row';" + caller},
		"exported later": {"lib/row.ts", "function split" + body + "export default split;\n", "lib/a.ts", "import { default as go } from './row';" + caller},
		"module.exports": {"lib/row.js", "module.exports = function " + body, "lib/a.js", "const go = require('./row');" + caller},
		"assigned later": {"lib/row.js", "function split" + body + "module.exports = split;\n", "lib/a.js", "const go = require('./row');" + caller},
		"as":             {"lib/row.js", "export function split" + body, "app/a.js", "import {\n  split as go, // short\n} from '../lib/row';" + caller},
		"destructured":   {"lib/row.js", "function split" + body, "app/a.js", "const { split: go } = require('../lib/row');" + caller},
		"a namespace":    {"lib/row.js", "export function cut" + body, "app/a.js", "import * as r from '../lib/row';\n\nfunction show(t) {\n  return r.cut(t).length;\n}\n"},
		"memo":           {"lib/row.js", "function split" + body + "export default connect(a, b)(memo(split));\n", "app/a.js", "import go from '../lib/row';" + caller},
		"memo in place":  {"lib/row.js", "export default memo(function Row(text) {\n  return lookUp(text);\n});\n", "app/a.js", "import go from '../lib/row';" + caller},
		"a stand-in":     {"lib/row.js", "function split" + body + "export const go = memo(split);\n", "app/a.js", "import { go } from '../lib/row';" + caller},
		"lazy":           {"lib/row.js", "function split" + body + "export { split as default };\n", "app/a.js", "const go = lazy(() => import('../lib/row'));" + caller},
		"exports":        {"lib/row.js", "exports.go = guard(async (text) => {\n  return lookUp(text);\n});\n", "app/a.js", "const { go } = require('../lib/row');" + caller},
		"a member":       {"lib/row.js", "module.exports.split = function " + body, "app/a.js", "const go = require('../lib/row').split;" + caller},
		"a barrel":       {"lib/row.js", "export function go" + body, "app/a.js", "import { go } from '@/lib';" + caller},
		"a near barrel":  {"lib/row.js", "export function go" + body, "app/a.js", "import { go } from '../lib/index.js';" + caller},
		"a workspace":    {"packages/rows/src/row.js", "export function go" + body, "app/a.js", "import { go } from '@shop/rows';" + caller},
		"a twin file":    {"lib/row.js", "export function go" + body, "app/a.js", "import { go } from '../lib/row';" + caller},
		"python":         {"lib/row.py", "def cut(text):\n    return lookUp(text)\n", "app/a.py", "from lib.row import other, cut as go\n\ndef show(t):\n    return go(t).length\n"},
		"a namesake":     {"lib/row.py", "def cut(text):\n    return lookUp(text)\n", "app/a.py", "from lib import cut as go\n\ndef cut(t):\n    return go(t).length\n"},
		"python module":  {"lib/row.py", "def cut(text):\n    return lookUp(text)\n", "app/a.py", "import lib.row as r\n\ndef show(t):\n    return r.cut(t).length\n"},
		"rust":           {"src/row.rs", "pub fn cut(text: &str) -> R {\n    lookUp(text)\n}\n", "src/a/b.rs", "use crate::row::{cut as go, other};\n\nfn show(t: &str) {\n    go(t).length;\n}\n"},
		"kotlin":         {"lib/row.kt", "package row\n\nfun cut(text: String): R {\n    return lookUp(text)\n}\n", "app/a.kt", "import row.cut as go\n\nfun show(t: String) {\n    go(t).length\n}\n"},
		"php":            {"lib/row.php", "<?php\nfunction cut($t) {\n  return lookUp(text);\n}\n", "app/a.php", "<?php\nuse function row\\cut as go;\n\nfunction show() {\n  return go(t).length;\n}\n"},
		"go":             {"row/row.go", "package row\n\nfunc Cut(text string) R {\n\treturn lookUp(text)\n}\n", "app/a.go", "package app\n\nimport r \"m/row\"\n\nfunc show(t string) {\n\t_ = r.Cut(t).length\n}\n"},
	} {
		files := gittest.Files{
			c.file: c.declares, c.user: c.uses,
			"other/row.js": "export default function (text) {\n  return unrelated(text);\n}\n",
			"twin/row.js":  "export function go(text) {\n  return unrelated(text);\n}\n",
			"twin/b.js":    "import { go } from './row';\n\nfunction draw() {\n  return go(1).unrelated;\n}\n",
			"app/c.js":     "import { go } from 'router';\nimport { other } from '@/lib';\n\nfunction draw() {\n  return go(1).unrelated;\n}\n",
			"other/b.js":   "import go from './row';\n\nfunction draw() {\n  return go(1).unrelated;\n}\n",
		}
		t.Run(name+", changed", func(t *testing.T) {
			edited(t, files, c.file, "lookUp(text)", "lookUp(0)").wantShown([]string{"(t).length"}, []string{"unrelated", "// short"})
		})
		t.Run(name+", called", func(t *testing.T) {
			edited(t, files, c.user, "(t).length", "(t).size").wantShown([]string{"lookUp(text)"}, []string{"unrelated"})
		})
	}
}

func TestCodeThatAnIndexRenamesIsShownWithItsCaller(t *testing.T) {
	for declares, exports := range map[string]string{"export function TextInput": "TextInput as Field", "export default function ": "default as Field"} {
		files := gittest.Files{
			"ui/forms/text.js": declares + "(props) {\n  return draw(props);\n}\n",
			"ui/index.js":      "export { " + exports + " } from './forms/text';\n",
			"app/a.jsx":        "import { Field } from '../ui';\n\nfunction Page() {\n  return <Field size={41} />;\n}\n",
			"app/b.jsx":        "import { Field } from 'formik';\n\nfunction Other() {\n  return <Field unrelated />;\n}\n",
		}
		t.Run(exports+", changed", func(t *testing.T) {
			edited(t, files, "ui/forms/text.js", "draw", "paint").wantShown([]string{"size={41}"}, []string{"unrelated"})
		})
		t.Run(exports+", called", func(t *testing.T) {
			edited(t, files, "app/a.jsx", "41", "42").wantShown([]string{"draw(props)"}, nil)
		})
	}
}

func TestAWrappedFunctionThatOnlyGainsLinesIsShownWithItsCaller(t *testing.T) {
	edited(t, gittest.Files{
		"ui/Price.jsx": "export const Price = memo(({ amount }) => {\n  const n = round(amount);\n  return n;\n});\n",
		"Cart.jsx":     "import { Price } from './ui/Price';\n\nfunction Cart() {\n  return <Price amount={0} />;\n}\n",
	}, "ui/Price.jsx", "  return n;", "  if (!n) return null;\n  return n;").wantShown([]string{"amount={0}"}, nil)
}

func TestAWrappedFunctionIsNotTakenForTheTypeAboveIt(t *testing.T) {
	edited(t, gittest.Files{
		"Box.tsx": "type Props = { n: number };\nexport const Box = forwardRef((p: Props) => {\n  return p.n + 1;\n});\n",
	}, "Box.tsx", "+ 1", "- 1").wantShown([]string{"## item Box.tsx Box"}, nil)
}

func TestALocalVariableHidesItsNamesake(t *testing.T) {
	edited(t, gittest.Files{
		"ui/theme.ts": "export const theme = (mode) => unrelated(mode);\nexport const gap = 41;\n",
		"Box.ts":      "import { gap } from './ui/theme';\n\nfunction box() {\n  const theme = useTheme();\n  return theme.size + gap;\n}\n",
	}, "Box.ts", "size", "width").wantShown([]string{"gap = 41"}, []string{"unrelated"})
}

func TestAComponentsPropsAndItsTagsAreShownTogether(t *testing.T) {
	gap := strings.Repeat("\n<p>text</p>", 40)
	files := gittest.Files{
		"src/ui/PriceTag.vue": "<script>\nexport default {\n  props: {\n    amount: { default: 1 },\n  },\n  data: unrelated,\n};\n</script>\n<template>" + gap + "\n<b>bold</b>\n</template>\n",
		"src/pages/Cart.vue":  "<script setup>\nimport PriceTag from '@/ui/PriceTag.vue';\n</script>\n<template>" + gap + "\n<price-tag\n  :amount=\"total\"\n/>\n</template>\n",
	}
	t.Run("props", func(t *testing.T) {
		edited(t, files, "src/ui/PriceTag.vue", "amount:", "cents:").wantShown([]string{`:amount="total"`}, nil)
	})
	t.Run("markup", func(t *testing.T) {
		edited(t, files, "src/ui/PriceTag.vue", "bold", "strong").wantShown([]string{"strong"}, []string{":amount"})
	})
	t.Run("tag", func(t *testing.T) {
		edited(t, files, "src/pages/Cart.vue", "total", "sum").wantShown([]string{"amount: { default: 1 }"}, []string{"unrelated"})
	})
}

func TestAnObjectsMethodIsShownWithoutTheRestOfIt(t *testing.T) {
	edited(t, gittest.Files{
		"store.js": "export const store = {\n  clear() {\n    unrelated();\n  },\n  saveRow(n) {\n    write(n);\n  },\n};\n",
		"app.js":   "import { store } from './store';\n\nfunction run() {\n  store.saveRow(1);\n}\n",
	}, "app.js", "(1)", "(2)").wantShown([]string{"write(n)"}, []string{"unrelated"})
}
