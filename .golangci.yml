version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nolintlint, unconvert, wastedassign]
  exclusions:
    # Closing what was only read, and printing, have no useful failure.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
