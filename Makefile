# Needs only Go and make. ARGS passes flags to bench and peers; TAGS=mpi adds the mpi transport, built with MPICC.
GO ?= go
MPICC ?= mpicc
COMMANDS := ./cmd/gong ./cmd/predict
TOOLCHAIN := $(if $(filter mpi,$(TAGS)),CGO_ENABLED=1 CC=$(MPICC),CGO_ENABLED=0)
# The Go tool records no version where its own stamping is turned off, so make asks git.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
STAMP = -X github.com/gongbench/gong/internal/version.release=$(VERSION)

# bench forecasts its cells from a probe of this machine, unless ARGS names a saved one.
PROBE = $(if $(findstring --machine,$(ARGS)),,--probe)

.PHONY: build install bench test peers soak clean

build:
	$(TOOLCHAIN) $(GO) build -tags '$(TAGS)' -ldflags '$(STAMP)' -o bin/ $(COMMANDS)

install:
	$(TOOLCHAIN) $(GO) install -tags '$(TAGS)' -ldflags '$(STAMP)' $(COMMANDS)

# Only the results go to standard output, so that they can be piped.
bench:
	@$(MAKE) --no-print-directory build >&2
	@bin/gong bench $(PROBE) $(ARGS)

test:
	$(GO) test ./...

peers:
	@$(GO) run ./bench/peers $(ARGS)

# 10,000 faults in a cluster of network namespaces. docs/clusters.md lists the packages that it needs.
soak:
	@test "$$(id -u)" = 0 || { echo "make soak needs Linux and root, to build its cluster" >&2; exit 1; }
	GONG_CLUSTER_TESTS=1 $(GO) test ./cli/clustertest -count=1 -v -timeout 2h -run 'Faults(InAProgram|Lose)' \
		-local-faults 9700 -program-faults 268 -launched-faults 32 $(ARGS)

clean:
	rm -rf bin dist

include release.mk
