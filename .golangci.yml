version: "2"

linters:
  default: standard
  enable:
    - containedctx
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        # These write to buffers that report their first error when flushed, or to the terminal.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    paths:
      - node_modules

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/podium-ml/podium

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
