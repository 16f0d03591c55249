package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the top-level folders. Each may import only itself and later ones.
var layers = []string{"cmd", "jobs", "analyzers", "checks", "report", "criteria", "gitsrc", "textdiff", "cache"}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "review/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path, "/")[1]) }
	for line := range strings.Lines(string(out)) {
		importer, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no known folder", importer)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "review/") && layerOf(imported) < layerOf(importer) {
				t.Errorf("%s imports %s, which is above it", importer, imported)
			}
		}
	}
}
