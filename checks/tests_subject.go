package checks

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"review/gitsrc/index"
	"review/gitsrc/outline"
	"review/textdiff"
)

// productLoss is what a change takes out of the code that tests are for.
type productLoss struct {
	declared        wordSet  // the names of declarations that are gone
	dropped         wordSet  // the words that a changed file no longer has
	topics          wordSet  // the stems of the words in statements that are cut out, which their function no longer has
	excised, edited int      // how many lines are taken out with nothing in their place, and how many others change
	files           []string // the titles of deleted files
}

// isRemoval reports whether the change takes code away more than it edits it.
func (l *productLoss) isRemoval() bool { return l.excised > l.edited }

func isProduct(file string) bool {
	return outline.Language(file) != "" && !outline.IsTest(file) && !outline.IsFixture(file)
}

func fileTitle(file string) string {
	return strings.Join(titleWords(strings.TrimSuffix(path.Base(file), path.Ext(file))), " ")
}

func lossOf(in *Input) *productLoss {
	loss := &productLoss{declared: wordSet{}, dropped: wordSet{}, topics: wordSet{}}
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
			if hunk.NewCount > 0 {
				loss.edited += max(hunk.OldCount, hunk.NewCount)
			}
			cut := wordSet{}
			for number := hunk.OldStart; number < hunk.OldEnd(); number++ {
				loss.addLine(file, number, kept, cut, hunk.NewCount == 0)
			}
			if hunk.OldCount > 2*hunk.NewCount {
				loss.addTopics(file, hunk, cut)
			}
		}
	}
	return loss
}

func (l *productLoss) addLine(file *index.File, number int, kept, cut wordSet, isExcised bool) {
	line, holder := file.Old.Line(number), file.OldOutline.At(number)
	if (holder != nil && holder.Testing) || (file.OldOutline != nil && isCommentLine(file.OldOutline.Comments, number)) {
		return
	}
	l.excised += count(isExcised && strings.TrimSpace(line) != "")
	for word := range outline.Identifiers(line) {
		if !kept[word] {
			l.dropped[word] = true
		}
	}
	for _, word := range outline.Words(line) {
		cut[stem(word)] = true
	}
}

// addTopics records the words of a cut, but for those that name the function
// that it shortens or that are in the lines that replace it.
func (l *productLoss) addTopics(file *index.File, hunk textdiff.Hunk, cut wordSet) {
	var stays []string
	for i := range hunk.NewCount {
		stays = append(stays, file.New.Line(hunk.NewStart+i))
	}
	if holder := file.OldOutline.At(hunk.OldStart); holder != nil && !slices.Contains(file.Removed, holder) {
		stays = append(stays, holder.Name)
	}
	for _, word := range outline.Words(strings.Join(stays, " ")) {
		delete(cut, stem(word))
	}
	maps.Copy(l.topics, cut)
}

var localVariables = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:\w+ )*?(\$?\w+(?:, \w+)*) :?= `) })

// borrowedWords returns the words that a test takes from elsewhere. Its
// comments and its own variables match the product's only by chance.
func borrowedWords(file *index.File, test *outline.Decl) string {
	words, own := wordSet{}, wordSet{}
	for number := test.Start; number <= test.End; number++ {
		if line := file.Old.Line(number); !isCommentLine(file.OldOutline.Comments, number) {
			words.add(line)
			if assigned := localVariables().FindStringSubmatch(line); assigned != nil {
				own.add(assigned[1])
			}
		}
	}
	maps.DeleteFunc(words, func(word string, _ bool) bool { return own[word] && !slices.Contains(test.Calls, word) })
	return strings.Join(slices.Collect(maps.Keys(words)), " ")
}

// usesRemovedCode reports whether the text names something that the product no longer has.
func (f *testFate) usesRemovedCode(text string) bool {
	for word := range outline.Identifiers(text) {
		if f.loss().declared[word] || (f.loss().dropped[word] && len(word) > 3 && !slices.ContainsFunc(f.in.After.Mentioning(word), isProduct)) {
			return true
		}
	}
	return false
}

var namedArguments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[(,]\s*(\w+)=[^=]`) })

// passesRemovedParameter reports whether the text names an argument that a changed file no longer knows.
func (f *testFate) passesRemovedParameter(text string) bool {
	return slices.ContainsFunc(namedArguments().FindAllStringSubmatch(text, -1), func(match []string) bool { return f.loss().dropped[match[1]] })
}

// outlivedItsCode reports whether a title in prose names an identifier that the
// test's file uses and the product has not got, as when an earlier commit removed it.
func (f *testFate) outlivedItsCode(file *index.File, test *outline.Decl) bool {
	if !isListed(" javascript ruby ", family(file.Path)) {
		return false // elsewhere, titles are identifiers of the tests' own
	}
	for word := range outline.Identifiers(test.Owner + " " + test.Name) {
		isUsed := slices.ContainsFunc([]string{"new " + word, word + "(", "(" + word + ")", word + "."}, func(use string) bool { return strings.Contains(file.Old.Text, use) })
		if isUsed && len(outline.Words(word)) > 1 && !slices.ContainsFunc(f.in.Before.Mentioning(word), isProduct) {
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
	if loss.excised+loss.edited > 0 && slices.ContainsFunc(f.in.Parts, func(part *index.Change) bool { return strings.HasPrefix(part.Message.Subject, "Revert ") }) {
		return true
	}
	// A title may spell out a member or an option that is gone, whatever else bears that name.
	for word := range outline.Identifiers(test.Name + " " + path.Base(file.Path)) {
		isIdentifier := len(outline.Words(word)) > 1 || strings.Contains(sourceOf(file.Old.Lines, test), "."+word)
		if isIdentifier && loss.dropped[word] {
			return true
		}
	}
	named := 0
	title := titleWords(test.Name)
	for name := range loss.declared {
		if sharedWords(title, titleWords(name)) >= 2 {
			return true
		}
	}
	for _, word := range title {
		named += count(loss.topics[word])
	}
	return (named >= 2 && 3*named >= len(title)) || (named >= 1 && loss.isRemoval())
}
