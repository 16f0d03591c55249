package passes

import (
	"cmp"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"review/analyzers/golang/load"
)

// storedFact is a fact in a form that outlives one type check.
type storedFact struct {
	Object objectpath.Path // "" for the package
	Type   string
	Value  []byte
}

// subject is what a fact is about: a types.Object or a *types.Package.
type subject interface {
	Name() string
}

// factSet holds the facts that the analysers of one package can see.
type factSet struct {
	own   *types.Package
	mu    sync.RWMutex
	facts map[reflect.Type]map[subject]analysis.Fact
}

var factTypes = sync.OnceValue(func() map[string]reflect.Type {
	byName := map[string]reflect.Type{}
	for _, a := range factAnalyzers() {
		for _, fact := range a.FactTypes {
			byName[reflect.TypeOf(fact).String()] = reflect.TypeOf(fact)
		}
	}
	return byName
})

// setFor decodes the facts about the package's imports, and about the objects
// from elsewhere that it names.
func (f *Facts) setFor(checked *load.Checked) (*factSet, error) {
	used := map[*types.Package]map[types.Object]bool{}
	for _, imported := range checked.Types.Imports() {
		used[imported] = map[types.Object]bool{}
	}
	for _, object := range checked.Info.Uses {
		if from := object.Pkg(); from != nil && from != checked.Types {
			if used[from] == nil {
				used[from] = map[types.Object]bool{}
			}
			used[from][origin(object)] = true
			if function, ok := origin(object).(*types.Func); ok { // SA5012's facts are about parameters
				for parameter := range function.Signature().Params().Variables() {
					used[from][parameter] = true
				}
			}
		}
	}
	delete(used, types.Unsafe)
	packages := slices.Collect(maps.Keys(used))
	records, err := f.recordsOf(checked, packages)
	if err != nil {
		return nil, err
	}
	set := &factSet{own: checked.Types, facts: map[reflect.Type]map[subject]analysis.Fact{}}
	for i, from := range packages {
		for _, stored := range records[i].Objects[wholePackage] {
			err = cmp.Or(err, set.decode(from, stored))
		}
		for object := range used[from] {
			for _, stored := range records[i].Objects[object.Name()] {
				// An error means a namesake that this package's imports do not reach.
				if found, _ := objectpath.Object(from, stored.Object); found == object {
					err = cmp.Or(err, set.decode(object, stored))
				}
			}
		}
	}
	return set, err
}

func (f *Facts) recordsOf(checked *load.Checked, packages []*types.Package) (records []*record, err error) {
	paths := make([]string, len(packages))
	for i, p := range packages {
		paths[i] = p.Path()
	}
	dependencies, err := checked.Package.Dependencies(paths)
	for _, p := range dependencies {
		records = append(records, f.atHand(p))
	}
	if slices.Contains(records, nil) { // the store has evicted one
		checked.Wait(func() { records, err = load.Each(dependencies, f.of) })
	}
	return records, err
}

// origin returns the generic form of an instantiated method or field.
func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		return object.Origin()
	}
	return object
}

func (s *factSet) decode(about subject, stored storedFact) error {
	fact := reflect.New(factTypes()[stored.Type].Elem()).Interface().(analysis.Fact)
	s.put(about, fact)
	return cbor.Unmarshal(stored.Value, fact)
}

func (s *factSet) put(about subject, fact analysis.Fact) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind := reflect.TypeOf(fact)
	if s.facts[kind] == nil {
		s.facts[kind] = map[subject]analysis.Fact{}
	}
	s.facts[kind][about] = fact
}

func (s *factSet) get(about subject, into analysis.Fact) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	fact, ok := s.facts[reflect.TypeOf(into)][about]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}

// all returns an analyser's facts about subjects of one kind.
func all[S subject, F any](s *factSet, a *analysis.Analyzer, pair func(S, analysis.Fact) F) (pairs []F) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, kind := range a.FactTypes {
		for about, fact := range s.facts[reflect.TypeOf(kind)] {
			if about, ok := about.(S); ok {
				pairs = append(pairs, pair(about, fact))
			}
		}
	}
	return pairs
}

// serve connects a pass to the set.
func (s *factSet) serve(pass *analysis.Pass) {
	pass.ImportObjectFact = func(object types.Object, fact analysis.Fact) bool { return s.get(object, fact) }
	pass.ImportPackageFact = func(p *types.Package, fact analysis.Fact) bool { return s.get(p, fact) }
	pass.ExportObjectFact = func(object types.Object, fact analysis.Fact) { s.put(object, fact) }
	pass.ExportPackageFact = func(fact analysis.Fact) { s.put(s.own, fact) }
	pass.AllObjectFacts = func() []analysis.ObjectFact {
		return all(s, pass.Analyzer, func(object types.Object, fact analysis.Fact) analysis.ObjectFact {
			return analysis.ObjectFact{Object: object, Fact: fact}
		})
	}
	pass.AllPackageFacts = func() []analysis.PackageFact {
		return all(s, pass.Analyzer, func(p *types.Package, fact analysis.Fact) analysis.PackageFact {
			return analysis.PackageFact{Package: p, Fact: fact}
		})
	}
}

func isParameter(object types.Object) bool {
	variable, ok := object.(*types.Var)
	return ok && variable.Kind() == types.ParamVar
}

// exported encodes, in a fixed order, the facts that an importer can ask for.
func (s *factSet) exported() (map[string][]storedFact, error) {
	byName := map[string][]storedFact{}
	var paths objectpath.Encoder
	for kind, facts := range s.facts {
		for about, fact := range facts {
			name := wholePackage
			var err error
			stored := storedFact{Type: kind.String()}
			if object, ok := about.(types.Object); ok && object.Pkg() == s.own && (object.Exported() || isParameter(object)) {
				if stored.Object, err = paths.For(object); err != nil {
					continue // it is local to a function
				}
				name = object.Name()
			} else if about != s.own {
				continue
			}
			if stored.Value, err = cbor.Marshal(fact); err != nil {
				return nil, err
			}
			byName[name] = append(byName[name], stored)
		}
	}
	for _, facts := range byName {
		slices.SortFunc(facts, func(a, b storedFact) int { return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Type, b.Type)) })
	}
	return byName, nil
}
