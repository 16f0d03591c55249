package analyzers

import (
	"os"
	"path/filepath"
	"testing"
)

// withEachCompiler runs a test with the tsc on the PATH and, where .ci/tools
// has installed it, with TypeScript 5 as the project's own.
func withEachCompiler(t *testing.T, start files, test func(*project)) {
	t.Parallel()
	start[".gitignore"] = "node_modules\n"
	t.Run("on the PATH", func(t *testing.T) {
		needs(t, "tsc")
		test(newProject(t, start, "tsc"))
	})
	t.Run("the project's own", func(t *testing.T) {
		own := filepath.Join(os.Getenv("REVIEW_TEST_TOOLS"), "typescript-5.9.3/bin/tsc")
		needs(t, own)
		p := newProject(t, start, "tsc")
		writeScript(t, filepath.Join(p.Dir, "node_modules/.bin/tsc"), `exec `+own+` "$@"`)
		p.options.Trusted = trusting
		test(p)
	})
}

const fastOptions = `"strict": true, "lib": ["es5"], "skipLibCheck": true, "module": "esnext", "moduleResolution": "bundler"`

func TestTscFollowsReferencesAndReportsOnlyNewErrors(t *testing.T) {
	withEachCompiler(t, files{
		"tsconfig.json":      `{"files": [], "references": [{"path": "tsconfig.lib.json"}, {"path": "tsconfig.test.json"}]} // a solution`,
		"tsconfig.lib.json":  `{"include": ["src"], "compilerOptions": {"composite": true, "outDir": "out", "generateTrace": "trace", ` + fastOptions + `}}`,
		"tsconfig.test.json": `{"include": ["test"], "references": [{"path": "tsconfig.lib.json"}], "compilerOptions": {` + fastOptions + `}}`,
		"src/lib.ts":         "export const old: number = ''\nexport function f(n: number) {}\n",
		"test/use.ts":        "import { f } from '../src/lib'\nf(1)\n",
	}, func(p *project) {
		p.Stage(files{
			"src/lib.ts": "export function g(x) {}\nexport const old: number = ''\nexport function f(n: string) {}\n",
		})
		p.Write(files{"src/lib.ts": "export function f(n: number) {}\n"})
		p.expect("src/lib.ts:1 must-fix tsc/TS7006", "test/use.ts:2 must-fix tsc/TS2345")
		p.Git("reset", "--hard")
		p.Stage(files{"loose.ts": "export {}\n"})
		p.expect("skipped tsc: tsconfig.json leaves out loose.ts")
	})
}

func TestTscTellsMissingDependenciesFromWrongImports(t *testing.T) {
	withEachCompiler(t, files{
		"package.json":  `{"dependencies": {"dep": "1"}, "devDependencies": {"@types/node": "1"}}`,
		"tsconfig.json": `{"compilerOptions": {"types": ["node"], ` + fastOptions + `}}`,
	}, func(p *project) {
		p.Stage(files{"a.ts": "import { each } from 'dep'\neach(x => x)\nexport const n: number = ''\nexport { y } from 'misspelt'\n"})
		p.expect("a.ts:3 must-fix tsc/TS2322", "failed tsc: checked only in part, as dependencies are not installed (@types/node, dep)")
		p.Write(files{
			"node_modules/dep/index.d.ts":         "export function each(f: (n: number) => number): void\n",
			"node_modules/@types/node/index.d.ts": "\n",
		})
		p.expect("a.ts:3 must-fix tsc/TS2322", "a.ts:4 must-fix tsc/TS2307")
	})
}

func TestTscReportsADeletedModuleAndFailsOnBadSettings(t *testing.T) {
	needs(t, "tsc")
	p := newProject(t, files{
		"web/tsconfig.json": `{"compilerOptions": {` + fastOptions + `}}`,
		"web/a.ts":          "export const a = 1\n",
		"web/b.ts":          "export { a } from './a'\n",
	}, "tsc")
	p.Stage(files{"web/a.ts": "", "script.ts": "1\n"})
	p.expect("web/b.ts:1 must-fix tsc/TS2307", "skipped tsc: no tsconfig.json is above script.ts")
	p.Stage(files{"script.ts": "", "web/tsconfig.json": `{"extends": "@tsconfig/absent"}`})
	p.expect("failed tsc: web/tsconfig.json: File '@tsconfig/absent' not found")
	writeScript(t, filepath.Join(p.Dir, "node_modules/.bin/tsc"), "exit 9")
	p.expect("skipped tsc: needs the compiler installed in the repository")
}
