GOLANGCI_LINT := v2.15.0
LINTER := bin/golangci-lint-$(GOLANGCI_LINT)
FUZZTIME ?= 30s

PACKAGES := web/node_modules/.package-lock.json

.PHONY: build web test lint bench fuzz

build:
	go build -o bin/penstock ./cmd/penstock

# The editor's client and its build are committed, so that installing needs no Node.
web: $(PACKAGES)
	go test ./internal/server -run TestTheCommittedDocumentIsCurrent -update
	cd web && npm run client && npm run build

test: lint build
	go test ./...
	cd web && npm test

lint: $(LINTER) $(PACKAGES)
	$(LINTER) run
	cd web && npm run lint && npm run client -- --check
	cd web && npm run build -- --logLevel warn --outDir ../bin/dist --emptyOutDir
	@diff -rq web/dist bin/dist || { echo 'web/dist is older than its sources; run `make web`'; exit 1; }

$(PACKAGES): web/package-lock.json
	cd web && npm ci --ignore-scripts

$(LINTER):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)
	mv bin/golangci-lint $@

bench: build $(PACKAGES)
	go build -o bin/bench ./bench
	bin/bench $(BENCH)

fuzz:
	@grep -rE '^func Fuzz' --include='*_test.go' internal | sed -E 's|(.*)/[^/]*:func (Fuzz[A-Za-z]*).*|\1 \2|' | \
	while read -r package target; do \
		go test ./$$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s || exit 1; \
	done
