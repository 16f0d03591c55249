package child

import (
	"bytes"
	"fmt"

	"review/textdiff"
)

// Capture collects a program's output up to Limit bytes, and then breaks the pipe.
type Capture struct {
	Limit int

	kept bytes.Buffer
	err  error
}

// Write implements io.Writer.
func (c *Capture) Write(data []byte) (int, error) {
	if c.kept.Len()+len(data) > c.Limit {
		c.err = fmt.Errorf("the program wrote more than %d MiB", c.Limit>>20)
		return 0, c.err
	}
	return c.kept.Write(data)
}

// Text returns the output as textdiff.Decode reads it.
func (c *Capture) Text() string { return textdiff.Decode(c.kept.Bytes()) }

// Err is nil unless the program passed the limit.
func (c *Capture) Err() error { return c.err }
