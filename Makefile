# Needs only Go and make. ARGS passes flags to bench and peers; TAGS=mpi adds the mpi transport, built with MPICC.
GO ?= go
MPICC ?= mpicc
COMMANDS := ./cmd/gong ./cmd/predict
TOOLCHAIN := $(if $(filter mpi,$(TAGS)),CGO_ENABLED=1 CC=$(MPICC),CGO_ENABLED=0)

.PHONY: build install bench test peers clean

build:
	$(TOOLCHAIN) $(GO) build -tags '$(TAGS)' -o bin/ $(COMMANDS)

install:
	$(TOOLCHAIN) $(GO) install -tags '$(TAGS)' $(COMMANDS)

# Only the results go to standard output, so that they can be piped.
bench:
	@$(MAKE) --no-print-directory build >&2
	@bin/gong bench $(ARGS)

test:
	$(GO) test ./...

peers:
	@$(GO) run ./bench/peers $(ARGS)

clean:
	rm -rf bin dist

include release.mk
