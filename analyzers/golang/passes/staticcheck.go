package passes

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"honnef.co/go/tools/analysis/lint"
	"honnef.co/go/tools/config"

	"review/analyzers/golang/load"
	"review/criteria"
	"review/gitsrc"
	"review/report"
)

// Settings merges the staticcheck.conf files from the root of a tree down to dir.
func Settings(tree *gitsrc.Tree, dir string) (settings config.Config, err error) {
	if dir == "." {
		settings = config.DefaultConfig
		settings.Checks = []string{"all"}
		for _, p := range catalogue() {
			if p.doc != nil && p.doc.NonDefault {
				settings.Checks = append(settings.Checks, "-"+p.Name)
			}
		}
	} else if settings, err = Settings(tree, path.Dir(dir)); err != nil {
		return settings, err
	}
	name := path.Join(dir, config.ConfigName)
	text, err := tree.Text(name)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	var own config.Config
	if err == nil {
		err = toml.Unmarshal([]byte(text), &own)
	}
	if err != nil {
		return settings, fmt.Errorf("%s: %w", name, err)
	}
	return settings.Merge(own), nil
}

func directivesOf(checked *load.Checked) []lint.Directive {
	// Attaching comments to nodes is slow, and few files need it.
	return lint.ParseDirectives(slices.DeleteFunc(slices.Clone(checked.Syntax), func(file *ast.File) bool {
		return !bytes.Contains(checked.Sources[checked.Fset.File(file.FileStart).Name()], []byte("//lint:"))
	}), checked.Fset)
}

// ignore applies //lint:ignore and //lint:file-ignore to staticcheck's findings,
// and adds one for each directive that is of no use.
func ignore(checked *load.Checked, directives []lint.Directive, checks []string, findings []report.Finding) []report.Finding {
	kept := slices.Clone(findings)
	for _, directive := range directives {
		if directive.Command != "ignore" && directive.Command != "file-ignore" {
			continue
		}
		if len(directive.Arguments) < 2 {
			kept = append(kept, findingAt(checked, directive.Directive.Pos(), Directive, "malformed linter directive; missing the required reason field?"))
			continue
		}
		file, line := checked.Position(directive.Node.Pos())
		patterns := strings.Split(strings.ToUpper(directive.Arguments[0]), ",")
		covers := func(finding report.Finding) bool {
			code, ours := strings.CutPrefix(finding.Rule, Staticcheck+"/")
			return ours && finding.Rule != Directive && finding.File == file && (finding.Line == line || directive.Command == "file-ignore") &&
				slices.ContainsFunc(patterns, func(pattern string) bool {
					matches, _ := path.Match(pattern, code) // a bad pattern matches nothing
					return matches
				})
		}
		kept = slices.DeleteFunc(kept, covers)
		couldMatch := !slices.Contains(patterns, "U1000") && slices.ContainsFunc(catalogue(), func(p pass) bool {
			return p.doc != nil && slices.Contains(patterns, p.Name) && criteria.StaticcheckRuns(checks, p.Name)
		})
		if directive.Command == "ignore" && couldMatch && !slices.ContainsFunc(findings, covers) {
			kept = append(kept, findingAt(checked, directive.Directive.Pos(), Directive, "this linter directive didn't match anything; should it be removed?"))
		}
	}
	return kept
}
