package load

import (
	"bytes"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"review/cache"
	"review/textdiff/secret"
)

// export is a package's types, or the reasons why it has none.
type export struct {
	data   []byte
	errors []Error
}

func (p *Package) exportKey() cache.Key { return cache.KeyOf(p.Shape, "go types") }

// exportsOf returns the types of each package, and checks the declarations of
// those that are not stored.
func (l *Loader) exportsOf(packages []*Package) ([]*export, error) {
	return Each(packages, func(p *Package) (*export, error) {
		p.exportOnce.Do(func() {
			p.exportErr = fmt.Errorf("the type checker crashed on %s", p.Path) // stands only after a panic
			p.export, p.exportErr = l.exportOf(p)
		})
		return p.export, p.exportErr
	})
}

func (l *Loader) exportOf(p *Package) (*export, error) {
	if data := p.checkedExport.Load(); data != nil {
		return &export{data: *data}, nil
	}
	if data := l.Store().Get(p.exportKey())[0]; data != nil {
		return &export{data: data}, nil
	}
	result := &export{}
	err := p.Check(declarations, func(checked *Checked) (err error) {
		if result.errors = checked.Errors; len(checked.Errors) == 0 {
			result.data, err = checked.save()
		} else if filepath.IsAbs(p.dir) {
			return fmt.Errorf("the dependency %s does not compile: %v", p.Path, checked.Errors[0])
		}
		return err
	})
	return result, err
}

// Share stores the types of a package that has no errors, which spares its
// importers a second reading.
func (c *Checked) Share() error {
	data, err := c.save()
	if err == nil {
		c.Package.checkedExport.Store(&data)
	}
	return err
}

// save leaves out positions, as an edit moves them and does not change Shape.
func (c *Checked) save() ([]byte, error) {
	var data bytes.Buffer
	if err := gcexportdata.Write(&data, token.NewFileSet(), c.Types); err != nil {
		return nil, fmt.Errorf("storing the types of %s: %w", c.Package.Path, err)
	}
	if filepath.IsAbs(c.Package.dir) || !exportsCredential(c.Types) { // a dependency's are public
		c.Package.build.loader.Keep(cache.NewEntry(c.Package.exportKey(), data.Bytes()))
	}
	return data.Bytes(), nil
}

// exportsCredential looks at constants, whose values are part of export data.
func exportsCredential(p *types.Package) bool {
	return slices.ContainsFunc(p.Scope().Names(), func(name string) bool {
		value, ok := p.Scope().Lookup(name).(*types.Const)
		return ok && value.Exported() && value.Val().Kind() == constant.String && secret.IsValue(name, value.Val().ExactString())
	})
}
