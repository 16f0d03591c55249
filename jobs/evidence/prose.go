package evidence

import "review/gitsrc/outline"

// IsManual admits prose about how things are now, which a change log is not.
func IsManual(file string) bool {
	return outline.IsDocument(file) && !outline.IsChangeLog(file) && !outline.IsFixture(file) && !Withheld(file)
}
