package jobs

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"review/textdiff"
)

//go:embed prompts/*.md
var prompts embed.FS

// criteriaSlot is where a template takes the rules.
const criteriaSlot = "{{criteria}}"

// Templates are the standing instructions of each kind of request.
type Templates struct{ find, verify, deep, plan, place string }

// LoadTemplates returns the built-in templates, each replaced by the file with
// its name in dir if there is one. An empty dir replaces none.
func LoadTemplates(dir string) (Templates, error) {
	var templates Templates
	for _, template := range []struct {
		name string
		text *string
	}{
		{"find.md", &templates.find}, {"verify.md", &templates.verify},
		{"deep.md", &templates.deep}, {"plan.md", &templates.plan}, {"place.md", &templates.place},
	} {
		builtIn, _ := prompts.ReadFile("prompts/" + template.name) // it is part of the binary
		text, file := builtIn, filepath.Join(dir, template.name)
		if dir != "" {
			own, err := os.ReadFile(file)
			if err == nil {
				text = own
			} else if !errors.Is(err, fs.ErrNotExist) {
				return Templates{}, fmt.Errorf("reading a prompt template: %w", err)
			}
		}
		*template.text = strings.TrimSpace(textdiff.Decode(text))
		if strings.Contains(string(builtIn), criteriaSlot) && !strings.Contains(*template.text, criteriaSlot) {
			return Templates{}, fmt.Errorf("%s lacks %s, so the model would see no rules", file, criteriaSlot)
		}
	}
	return templates, nil
}

func fill(template string, instructions []string) string {
	return strings.ReplaceAll(template, criteriaSlot, strings.Join(instructions, "\n"))
}
