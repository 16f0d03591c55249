package checks

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"review/criteria"
	"review/gitsrc/outline"
	"review/report"
)

const describeTheChange = "Say what the change does, and why."

var (
	// Ordinary messages measure 3.7 to 4.9.
	minEntropy = &Threshold{Name: "bits", Default: 3.2}
	// Shorter texts have too few bytes to fill an alphabet.
	entropyBytes = &Threshold{Name: "bytes", Default: 40, HigherIsLooser: true}
)

var messageLowEntropy = &Check{
	Rule: criteria.Rule{
		ID: "message-low-entropy", Severity: criteria.MustFix,
		Summary: "The message is a few characters repeated.",
		Detail: "A message such as `asdfasdfasdf…` gets past a length limit and tells a later reader nothing. " +
			"Short messages are spared, as are those in scripts other than Latin, whose bytes measure lower. " +
			"Padding, ruled lines and pasted output in the body are not measured.",
	},
	OfMessage:  true,
	Thresholds: []*Threshold{minEntropy, entropyBytes},
	Run: func(in *Input) []report.Finding {
		words := slices.DeleteFunc(strings.Fields(in.Message.Prose()), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) })
		text := strings.Join(append(strings.Fields(in.Message.Subject), words...), " ")
		bits := entropy(text)
		if float64(len(text)) < in.Threshold(entropyBytes) || bits >= in.Threshold(minEntropy) || !mostlyLatin(text) {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the message repeats a few characters: %.1f bits of entropy a byte, where ordinary ones have 3.7 or more", bits),
			Fix:     describeTheChange,
		}}
	},
}

func entropy(text string) (bits float64) {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if share := count / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

func mostlyLatin(text string) bool {
	balance := 0
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			balance++
		} else if unicode.IsLetter(r) {
			balance -= 2 // each takes two bytes or more
		}
	}
	return balance >= 0
}

var (
	// Ordinary messages keep 26% or more.
	minCompressed = &Threshold{Name: "ratio", Default: 0.2}
	// Below this, zlib's own overhead decides the ratio.
	boilerplateBytes = &Threshold{Name: "bytes", Default: 400, HigherIsLooser: true}

	// listedItem matches what the lines of a generated list hold: a version, a
	// link, a commit id, a field with a one-word value, or no word at all.
	listedItem = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\d\.\d|https?://|\b[0-9a-f]{7,40}\b|^[\s-]*[a-z-]+:( \S+)?$|^\PL*$`)
	})
)

var messageBoilerplate = &Check{
	Rule: criteria.Rule{
		ID: "message-boilerplate", Severity: criteria.MustFix,
		Summary: "The message is the same text over and over.",
		Detail: "A long message that compresses to almost nothing was pasted or padded, and hides whatever it does say. " +
			"Lists of dependencies, links and commits are not measured, nor are pasted output and the steps of a squashed pull request.",
	},
	OfMessage:  true,
	Thresholds: []*Threshold{minCompressed, boilerplateBytes},
	Run: func(in *Input) []report.Finding {
		const listLineBytes = 300 // a longer line is a paragraph
		repeats := func(text string) (kept float64, found bool) {
			if float64(len(text)) < in.Threshold(boilerplateBytes) {
				return 0, false
			}
			kept = compressedShare(text)
			return kept, kept < in.Threshold(minCompressed)
		}
		prose := ownProse(in.Message)
		if _, found := repeats(in.Message.Subject + "\n\n" + prose); !found {
			return nil
		}
		lines := slices.DeleteFunc(strings.Split(prose, "\n"), func(line string) bool {
			return len(line) < listLineBytes && listedItem().MatchString(line)
		})
		kept, found := repeats(in.Message.Subject + "\n\n" + strings.Join(lines, "\n"))
		if !found {
			return nil
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the message repeats itself: it compresses to %.0f%% of its length, where ordinary ones keep 26%% or more", 100*kept),
			Fix:     "Say each thing once.",
		}}
	},
}

// compressors spares each commit of a range a megabyte of tables.
var compressors = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

func compressedShare(text string) float64 {
	var packed bytes.Buffer
	writer := compressors.Get().(*zlib.Writer)
	defer compressors.Put(writer)
	writer.Reset(&packed)
	// Writing to memory cannot fail.
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return float64(packed.Len()) / float64(len(text))
}

var (
	// Few words but "fix" and "update" get this far.
	commonShare = &Threshold{Name: "share", Default: 0.2, HigherIsLooser: true}
	// In a young repository, a word is common by chance.
	commonCommits = &Threshold{Name: "commits", Default: 100, HigherIsLooser: true}
)

var messageCommonWords = &Check{
	Rule: criteria.Rule{
		ID: "message-common-words", Severity: criteria.MustFix,
		Summary: "Every word of the message is one that this repository's subjects use all the time.",
		Detail: "`fix` or `Fix fix.` could head any commit, so it tells this one from no other. " +
			"A message is spared if it holds a number or names a file or declaration that the change touches, " +
			"and so is a repository with little history.",
	},
	OfMessage:  true,
	Thresholds: []*Threshold{commonShare, commonCommits},
	Run: func(in *Input) []report.Finding {
		const mostCommonWords = 8 // subjects are too short for more words to be in a fifth of them
		text := in.Message.Text()
		words := slices.Compact(slices.Sorted(slices.Values(outline.Words(text))))
		if len(words) == 0 || len(words) > mostCommonWords || strings.ContainsFunc(text, unicode.IsDigit) || namesPartOfChange(in, words) {
			return nil
		}
		history := in.History()
		if float64(len(history)) < in.Threshold(commonCommits) {
			return nil
		}
		for _, word := range words {
			uses := 0
			for _, commit := range history {
				if strings.Contains(strings.ToLower(commit.Subject), word) && slices.Contains(outline.Words(commit.Subject), word) {
					uses++
				}
			}
			if float64(uses) < in.Threshold(commonShare)*float64(len(history)) {
				return nil
			}
		}
		return []report.Finding{{
			Message: fmt.Sprintf("the message could head any commit: each of its words is in at least %.0f%% of the last %d subjects", 100*in.Threshold(commonShare), len(history)),
			Fix:     describeTheChange,
		}}
	},
}

func namesPartOfChange(in *Input, words []string) bool {
	named := func(name string) bool {
		return slices.ContainsFunc(outline.Words(name), func(word string) bool { return slices.Contains(words, word) })
	}
	for _, file := range in.Change.Change.Files {
		if named(file.Path) {
			return true
		}
	}
	for _, file := range in.Files {
		if slices.ContainsFunc(slices.Concat(file.Touched, file.Removed), func(decl *outline.Decl) bool { return named(decl.Name) }) {
			return true
		}
	}
	return false
}
