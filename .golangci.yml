version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    errcheck:
      # These record or amend a diagnostic, and return it only so that calls can be chained.
      exclude-functions:
        - (*penstock/internal/diag.Diagnostic).Hintf
        - (*penstock/internal/diag.Diagnostic).Suggest
        - (*penstock/internal/yamldoc.Reader).Errorf
        - (*penstock/internal/yamldoc.Reader).expected
        - (*penstock/internal/sqlast.walker).refuse
        - (*penstock/internal/sqlast.walker).refuseIn
        - (*penstock/internal/node.Node).errorf
        - (*penstock/internal/node.Builder).errorf
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: indent-error-flow
        - name: redefines-builtin-id
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
