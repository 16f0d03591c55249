package load

import (
	"cmp"
	"fmt"
	"sync"
)

// Each maps the items at once. It turns a panic into an error, and returns the
// error of the earliest item, so that the same input fails in the same words.
func Each[T, R any](items []T, work func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	var group sync.WaitGroup
	for i, item := range items {
		group.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					errs[i] = fmt.Errorf("crashed: %v", fault)
				}
			}()
			results[i], errs[i] = work(item)
		})
	}
	group.Wait()
	return results, cmp.Or(errs...)
}
