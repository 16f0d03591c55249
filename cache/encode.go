package cache

import (
	"math"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"
)

// Codecs are made on first use, to keep them out of start-up time.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<18), zstd.WithZeroFrames(true)))
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<30)))
	})
	decoder = sync.OnceValue(func() cbor.DecMode {
		// File names need not be UTF-8.
		return must(cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode())
	})
)

// must is for calls that only a programming error can fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compress(value []byte) []byte { return compressor().EncodeAll(value, nil) }

// decompress returns nil when the frame's checksum fails.
func decompress(packed []byte) []byte {
	value, err := decompressor().DecodeAll(packed, []byte{})
	if err != nil {
		return nil
	}
	return value
}

// Encode makes an entry of value's exported fields, for Load to read.
func Encode[T any](key Key, value T) Entry { return NewEntry(key, must(cbor.Marshal(value))) }

// Load returns the value that was encoded under each key; nil is a miss.
func Load[T any](s *Store, keys ...Key) []*T {
	values := make([]*T, len(keys))
	for i, encoded := range s.Get(keys...) {
		value := new(T)
		if encoded != nil && decoder().Unmarshal(encoded, value) == nil {
			values[i] = value
		}
	}
	return values
}
