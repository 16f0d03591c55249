package web

import (
	"encoding/json"
	"errors"
	"net/http"

	"review/cmd/internal/comments"
)

// maxRequestBytes holds the longest comment with every byte escaped.
const maxRequestBytes = 8 * comments.MaxBodyBytes

// handler leaves it to ServeHTTP to turn an error into a response.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	switch err := h(w, r); {
	case err == nil:
	case errors.As(err, new(*http.MaxBytesError)):
		refuse(w, http.StatusRequestEntityTooLarge, "the request is over the limit of 512 KiB")
	case errors.Is(err, comments.ErrInvalid):
		refuse(w, http.StatusBadRequest, err.Error())
	case errors.Is(err, comments.ErrNotFound):
		refuse(w, http.StatusNotFound, err.Error())
	case errors.Is(err, errSnapshotGone):
		refuse(w, http.StatusConflict, err.Error())
	default:
		refuse(w, http.StatusInternalServerError, err.Error())
	}
}

// answer makes a handler that responds with a value as JSON.
func answer[T any](compute func(*http.Request) (T, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		value, err := compute(r)
		if err == nil {
			respond(w, http.StatusOK, value)
		}
		return err
	}
}

// done is the answer of a request that has nothing to return.
type done struct{}

func respond[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only when the client has gone
}

func refuse(w http.ResponseWriter, status int, reason string) {
	respond(w, status, map[string]string{"error": reason})
}

// decode reads a request's body. A misspelt field is an error, lest a comment
// land in the wrong place.
func decode[T any](r *http.Request) (value T, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&value); err != nil && !errors.As(err, new(*http.MaxBytesError)) {
		err = comments.Invalid("the body is not the JSON that was expected: %v", err)
	}
	return value, err
}
