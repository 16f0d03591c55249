package outline

import (
	"strings"
	"sync"
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var builtins = sync.OnceValue(func() map[string]map[string]bool {
	// Browser globals that read as everyday words (name, event, status, top) are
	// left out: hiding them surprises nobody.
	script := set(`Array ArrayBuffer BigInt Boolean Date Error Function Infinity JSON Map Math NaN Number Object Promise
		Proxy Reflect RegExp Set String Symbol TypeError WeakMap WeakSet console undefined eval globalThis isFinite isNaN
		parseFloat parseInt decodeURI decodeURIComponent encodeURI encodeURIComponent setTimeout setInterval
		clearTimeout clearInterval structuredClone window document process fetch`)
	return map[string]map[string]bool{
		"go": set(`any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune
			string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy delete
			imag len make max min new panic print println real recover`),
		"python": set(`abs all any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
			delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash hex id
			input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print
			property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
			Exception BaseException ValueError TypeError KeyError IndexError RuntimeError OSError IOError TimeoutError
			ConnectionError PermissionError FileNotFoundError NotImplementedError Warning`),
		"javascript": script, "typescript": script, "tsx": script,
	}
})

func isBuiltin(language, name string) bool { return builtins()[language][name] }
