package passes

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/config"

	"review/analyzers/golang/load"
	"review/cache"
)

// Facts holds what analysers know of dependencies: which functions wrap Printf,
// never return, are deprecated and so on. It is safe for concurrent use.
type Facts struct {
	loader  *load.Loader
	records cache.Memo[*load.Package, *record]
	ready   sync.Map // *load.Package → *record, for those who must not wait
}

// NewFacts returns facts that are kept in the loader's store.
func NewFacts(loader *load.Loader) *Facts { return &Facts{loader: loader} }

// wholePackage stands for the package among the names of its objects.
const wholePackage = "package"

// record is the facts about one package's exported objects.
type record struct {
	// Objects are by name.
	Objects map[string][]storedFact
	// Digest changes with these facts and with those of the imports, so an edit
	// that changes no fact leaves the importers' records valid.
	Digest string
	// Errors are the compile errors in this package of the tree and in its imports.
	Errors []load.Error
}

// factAnalyzers are the analysers that must see dependencies.
var factAnalyzers = sync.OnceValue(func() []*analysis.Analyzer {
	return slices.DeleteFunc(withPrerequisites(analyzersOf(catalogue())), func(a *analysis.Analyzer) bool { return len(a.FactTypes) == 0 })
})

// Key identifies a package's source together with the facts of its imports,
// which it computes if need be. It also returns the imports' compile errors.
func (f *Facts) Key(p *load.Package) (key string, broken []load.Error, err error) {
	digests, broken, err := f.below(p)
	return p.Content() + digests, broken, err
}

func (f *Facts) below(p *load.Package) (digests string, broken []load.Error, err error) {
	imports, err := p.Imports()
	if err != nil {
		return "", nil, err
	}
	records, err := load.Each(imports, f.of)
	if err != nil {
		return "", nil, err
	}
	for _, r := range records {
		digests += r.Digest
		for _, failure := range r.Errors {
			if !slices.Contains(broken, failure) {
				broken = append(broken, failure)
			}
		}
	}
	return digests, broken, nil
}

// pinnedKey needs no imports, so a warm run never walks a dependency's.
func pinnedKey(p *load.Package) cache.Key { return cache.KeyOf("go facts", p.Shape) }

// atHand returns nil if the record has yet to be computed.
func (f *Facts) atHand(p *load.Package) *record {
	if r, ok := f.ready.Load(p); ok {
		return r.(*record)
	}
	if !p.Pinned {
		return nil
	}
	return f.stored(p, pinnedKey(p))
}

func (f *Facts) stored(p *load.Package, key cache.Key) *record {
	r := cache.Load[record](f.loader.Store(), key)[0]
	if r != nil {
		f.ready.Store(p, r)
	}
	return r
}

func (f *Facts) of(p *load.Package) (*record, error) {
	return f.records.Get(p, func() (*record, error) {
		if r := f.atHand(p); r != nil {
			return r, nil
		}
		digests, broken, err := f.below(p)
		if err != nil {
			return nil, err
		}
		key := pinnedKey(p)
		if !p.Pinned {
			key = cache.KeyOf("go facts", p.Content(), digests)
			if r := f.stored(p, key); r != nil {
				return r, nil
			}
		}
		r := &record{Errors: broken}
		if err := p.Check(load.Bodies, func(checked *load.Checked) error { return f.compute(checked, r) }); err != nil {
			return nil, err
		}
		digest := cache.KeyOf(p.Path, digests, fmt.Sprint(r.Objects, r.Errors))
		r.Digest = string(digest[:])
		f.loader.Keep(cache.Encode(key, r))
		f.ready.Store(p, r)
		return r, nil
	})
}

func (f *Facts) compute(checked *load.Checked, r *record) error {
	if len(checked.Errors) > 0 || checked.Package.Path == "runtime/cgo" { // which is checked without its C
		// Another module's bodies may lack what only cgo or a link supplies. Its
		// declarations are checked when its types are asked for.
		if checked.Package.Module != nil {
			r.Errors = append(r.Errors, checked.Errors...)
		}
		return nil
	}
	if err := checked.Share(); err != nil {
		return err
	}
	keepFactSources(checked)
	known, err := f.setFor(checked)
	if err != nil {
		return err
	}
	d := newDriver(checked, known, config.DefaultConfig)
	for _, a := range factAnalyzers() {
		if _, err := d.run(a); err != nil {
			return err
		}
	}
	r.Objects, err = known.exported()
	return err
}
