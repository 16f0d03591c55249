package jobs

import (
	"fmt"
	"sync"

	"review/jobs/provider"
)

const (
	// Code takes three to four bytes a token. A request reserves by the lower
	// figure, and is charged at least by the higher.
	denseBytesPerToken, sparseBytesPerToken = 3, 4
	// minAnswerTokens is the least room that an answer is worth asking for in.
	minAnswerTokens = 512
)

// overBudget is the error of a request that the budget has no room for.
type overBudget struct{ limit int }

func (e overBudget) Error() string { return fmt.Sprintf("the budget of %d tokens ran out", e.limit) }

// budget is a hard cap on tokens, sent and received. A request holds the most
// that it can cost until its true cost is known.
type budget struct {
	limit int

	settled     *sync.Cond
	spent, held int
}

func newBudget(limit int) *budget { return &budget{limit: limit, settled: sync.NewCond(&sync.Mutex{})} }

// reserve makes room for a request, waiting while others may yet give some
// back. It shortens the answer that the request allows if it must.
func (b *budget) reserve(request *provider.Request) (held int, err error) {
	in := bytesOf(*request) / denseBytesPerToken
	b.settled.L.Lock()
	defer b.settled.L.Unlock()
	for b.held > 0 && b.spent+b.held+in+provider.DefaultMaxTokens > b.limit {
		b.settled.Wait()
	}
	out := min(b.limit-b.spent-b.held-in, provider.DefaultMaxTokens)
	if out < minAnswerTokens {
		return 0, overBudget{b.limit}
	}
	request.MaxTokens = out
	b.held += in + out
	return in + out, nil
}

func (b *budget) settle(held, cost int) {
	b.settled.L.Lock()
	defer b.settled.L.Unlock()
	b.held, b.spent = b.held-held, b.spent+cost
	b.settled.Broadcast()
}

func bytesOf(request provider.Request) int {
	size := len(request.System) + len(request.Prompt) + len(request.Schema)
	for _, tool := range request.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for _, turn := range request.Turns {
		size += max(len(turn.Reply.Text), turn.Reply.Usage.Out*denseBytesPerToken)
		for _, result := range turn.Results {
			size += len(result)
		}
	}
	return size
}
