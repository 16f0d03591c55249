package bench

import (
	"os"
	"testing"
)

// BenchmarkReplay replays the repository at REVIEW_BENCH_REPO, once its index exists.
func BenchmarkReplay(b *testing.B) {
	dir := os.Getenv("REVIEW_BENCH_REPO")
	if dir == "" {
		b.Skip("REVIEW_BENCH_REPO names no repository")
	}
	replay := func() int {
		result, err := Run(b.Context(), Request{Dir: dir, Commits: 500})
		if err != nil {
			b.Fatal(err)
		}
		return result.Commits
	}
	commits := replay()
	for b.Loop() {
		replay()
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*commits), "ms/commit")
}
