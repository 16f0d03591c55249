version := `git describe --tags --always --dirty`
link := "-s -w -X main.version=" + version

# Build ./review.
build:
    go build -ldflags '{{ link }}' ./cmd/review

# Install review into Go's bin folder.
install:
    go install -ldflags '{{ link }}' ./cmd/review

test:
    go test ./...

# Compare Go findings with those of go vet and staticcheck on comma-separated repositories.
go-same repos:
    go test ./analyzers/golang -v -count=1 -timeout 2h -run 'TestSameAsStock|TestNarrowing' -repos '{{ repos }}'

# Time the binary beside git and its peers; docs/performance.md lists the flags.
bench *flags: build
    go test ./cmd/internal/speed -bench . -benchtime 1x -timeout 1h -review "$PWD/review" {{ flags }}
    go test ./cmd/internal/web -run '^$' -bench LargeBranch -benchtime 5x

lint:
    .ci/lint

# Build dist/review-VERSION-OS-ARCH.tar.gz for this machine, with its checksum.
release:
    #!/usr/bin/env bash
    set -euo pipefail
    name="review-{{ version }}-$(go env GOOS)-$(go env GOARCH)"
    rm -rf "dist/$name" && mkdir -p "dist/$name"
    go build -trimpath -ldflags '{{ link }}' -o "dist/$name/" ./cmd/review
    cp -R README.md CHANGELOG.md docs "dist/$name"
    cd dist && tar -czf "$name.tar.gz" "$name" && shasum -a 256 "$name.tar.gz" | tee "$name.tar.gz.sha256"

# Review a small change with llama.cpp's llama-server, from the PATH, and an instruct model in GGUF.
llama model:
    REVIEW_TEST_GGUF="$(realpath {{ quote(model) }})" go test ./cmd/review -run TestLlama -count 1 -v -timeout 20m
