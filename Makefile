GOLANGCI_LINT := v2.15.0
LINTER := bin/golangci-lint-$(GOLANGCI_LINT)
FUZZTIME ?= 30s

.PHONY: build test lint bench fuzz

build:
	go build -o bin/penstock ./cmd/penstock

test: lint
	go test ./...

lint: $(LINTER)
	$(LINTER) run

$(LINTER):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)
	mv bin/golangci-lint $@

bench: build
	go build -o bin/bench ./bench
	bin/bench $(BENCH)

fuzz:
	@grep -rE '^func Fuzz' --include='*_test.go' internal | sed -E 's|(.*)/[^/]*:func (Fuzz[A-Za-z]*).*|\1 \2|' | \
	while read -r package target; do \
		go test ./$$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s || exit 1; \
	done
