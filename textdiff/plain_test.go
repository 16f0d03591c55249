package textdiff

import "testing"

func TestClipSplitsNoCharacter(t *testing.T) {
	for limit, want := range []string{"…", "a…", "a…", "aé…", "aé…", "aé…", "aé…", "aé😀", "aé😀"} {
		if got := Clip("aé😀", limit); got != want {
			t.Errorf("%d bytes gave %q, want %q", limit, got, want)
		}
	}
}
