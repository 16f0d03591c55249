package answer

import (
	"slices"
	"strings"
	"testing"
)

func TestCheckSaysWhatIsWrongAndWhere(t *testing.T) {
	for text, says := range map[string]string{
		"":                                "it is empty",
		`{"findings": [}`:                 "at byte 15",
		`{"verdicts": []}`:                `with the key "findings"`,
		`{"findings": {}}`:                "findings must be of type array, not object",
		`{"findings": null}`:              "findings is missing",
		`{"findings": [1,1,1,1,1,1,1,1]}`: "and 3 more",
		strings.Replace(whole, "12", `"twelve"`, 1):         "findings[0].line must be of type integer, not string",
		strings.Replace(whole, "cannot-fail", "other", 1):   `findings[0].rule is "other", which is not one of cannot-fail`,
		strings.Replace(whole, "must-fix", "fatal", 1):      "not one of must-fix, consider, note",
		strings.Replace(whole, `"quote": "x := 1",`, "", 1): "findings[0].quote is missing",
		strings.Replace(whole, `"m"`, `""`, 1):              "findings[0].message is missing",
	} {
		if _, err := Check(text, FindingsSchema("cannot-fail")); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", text, err, says)
		}
	}
	_, err := Check(`{"verdicts": [{"finding": 1, "holds": true}, {"finding": 2, "holds": false}]}`, VerdictsSchema())
	if err == nil || err.Error() != "verdicts[1].reason is missing" {
		t.Errorf("got %v", err)
	}
}

func TestCheckedAnswerReadsTheSameAndHoldsNoCredential(t *testing.T) {
	token := "ghp_" + "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNbVc"
	text := strings.NewReplacer(`"m"`, `"`+token+`", "note": "`+token+`"`, "must-fix", "High").Replace(whole)
	checked, err := Check("```json\n"+text+"\n```", FindingsSchema("cannot-fail"))
	if err != nil || strings.Contains(checked, token) {
		t.Fatalf("got %s, %v", checked, err)
	}
	want := wanted
	want.Message = "[redacted]"
	if got, err := ReadFindings(checked); err != nil || !slices.Equal(got.List, []Finding{want}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
