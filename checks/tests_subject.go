package checks

import (
	"path"
	"slices"
	"strings"

	"review/gitsrc/index"
	"review/gitsrc/outline"
)

// productLoss is what a change takes out of the code that tests are for.
type productLoss struct {
	declared wordSet  // the names of declarations that are gone
	dropped  wordSet  // the words that a changed file no longer has
	topics   wordSet  // the stems of the words in statements that are cut out, and not replaced
	lines    int      // how many lines of code are removed or rewritten
	files    []string // the titles of deleted files
}

func isProduct(file string) bool {
	return outline.Language(file) != "" && !outline.IsTest(file) && !outline.IsFixture(file)
}

func fileTitle(file string) string {
	return strings.Join(titleWords(strings.TrimSuffix(path.Base(file), path.Ext(file))), " ")
}

func lossOf(in *Input) productLoss {
	loss := productLoss{declared: wordSet{}, dropped: wordSet{}, topics: wordSet{}}
	for _, file := range in.Files {
		if !isProduct(file.Path) {
			continue
		}
		if file.Deleted() {
			loss.files = append(loss.files, fileTitle(file.Path))
		}
		for _, decl := range file.Removed {
			if !decl.Testing && len(in.After.Declaring(decl.Name)) < len(in.Before.Declaring(decl.Name)) {
				loss.declared[decl.Name] = true
			}
		}
		kept := wordSet{}.add(file.New.Text)
		for _, hunk := range file.Hunks {
			for number := hunk.OldStart; number < hunk.OldEnd(); number++ {
				loss.addLine(file, number, kept, hunk.OldCount > 2*hunk.NewCount)
			}
		}
	}
	return loss
}

func (l *productLoss) addLine(file *index.File, number int, kept wordSet, isCut bool) {
	line, holder := file.Old.Line(number), file.OldOutline.At(number)
	if (holder != nil && holder.Testing) || (file.OldOutline != nil && isCommentLine(file.OldOutline.Comments, number)) {
		return
	}
	l.lines++
	for word := range identifiers(line) {
		if !kept[word] {
			l.dropped[word] = true
		}
	}
	if isCut {
		for _, word := range outline.Words(line) {
			l.topics[stem(word)] = true
		}
	}
}

// usesRemovedCode reports whether the text names something that the product no longer has.
func (f *testFate) usesRemovedCode(text string) bool {
	for word := range identifiers(text) {
		if f.loss().declared[word] || (f.loss().dropped[word] && len(word) > 3 && !slices.ContainsFunc(f.in.After.Mentioning(word), isProduct)) {
			return true
		}
	}
	return false
}

// namesRemovedCode covers the tests that reach their code by way of something
// else: the test's file is named for a deleted one, or its title for what is cut out.
func (f *testFate) namesRemovedCode(file *index.File, test *outline.Decl) bool {
	loss := f.loss()
	subject := fileTitle(file.Path)
	if slices.Contains(loss.files, subject) || (file.Deleted() && loss.topics[subject]) {
		return true
	}
	if len(loss.dropped) > 0 && slices.ContainsFunc(f.in.Parts, func(part *index.Change) bool { return strings.HasPrefix(part.Message.Subject, "Revert ") }) {
		return true
	}
	named := 0
	title := titleWords(test.Name)
	for _, word := range title {
		named += count(loss.topics[word])
	}
	return named >= 2 && 3*named >= len(title)
}
