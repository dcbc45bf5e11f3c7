# Notebooks, the published run and release archives. The Makefile includes this file and provides build and VERSION.

.PHONY: notebooks publish dist dist-check

# Reruns the notebooks in place, or into the folder NOTEBOOKS_OUT. They need Jupyter's nbconvert, ipykernel and matplotlib.
NBCONVERT ?= jupyter-nbconvert
NOTEBOOKS_OUT ?= notebooks
notebooks: build
	PATH="$(CURDIR)/bin:$$PATH" PYDEVD_DISABLE_FILE_VALIDATION=1 $(NBCONVERT) --to notebook --execute --output-dir "$(NOTEBOOKS_OUT)" \
		--ExecutePreprocessor.timeout=300 --ExecutePreprocessor.record_timing=False notebooks/*.ipynb

# Remakes the tables, figures and page of results/published from its raw samples, in place or into the folder PUBLISH_OUT.
PUBLISHED_RUN ?= results/published/run.jsonl
PUBLISH_OUT ?= results/published
publish: build
	rm -f "$(PUBLISH_OUT)"/figures/*.svg
	bin/gong report "$(PUBLISHED_RUN)" --out "$(PUBLISH_OUT)/report.html" --figures "$(PUBLISH_OUT)/figures" --figure-format svg
	bin/gong report "$(PUBLISHED_RUN)" --out "$(PUBLISH_OUT)/digest.txt" --digest
	bin/gong report "$(PUBLISHED_RUN)" --out "$(PUBLISH_OUT)/digest.tex" --digest
	bin/gong report "$(PUBLISHED_RUN)" --out "$(PUBLISH_OUT)/cells.md"
	bin/gong report "$(PUBLISHED_RUN)" --out "$(PUBLISH_OUT)/cells.csv"

# Builds an archive for each platform, and their checksums, in dist/.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
SHA256 = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)
dist: build
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=gong-$(VERSION)-$${platform%/*}-$${platform#*/}; \
		mkdir -p dist/$$name/completions; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} $(GO) build -trimpath -o dist/$$name/ \
			-ldflags "-s -w $(STAMP)" ./cmd/gong ./cmd/predict; \
		for command in gong predict; do for shell in bash zsh fish; do \
			bin/$$command completion $$shell > dist/$$name/completions/$$command.$$shell; \
		done; done; \
		cp -R README.md LICENSE CITATION.cff docs examples dist/$$name/; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(SHA256) *.tar.gz > SHA256SUMS

# Checks the sums, then unpacks this machine's archive in an empty folder and runs it with nothing else on PATH.
dist-check: dist
	cd dist && $(SHA256) -c SHA256SUMS
	set -e; name=gong-$(VERSION)-$$($(GO) env GOHOSTOS)-$$($(GO) env GOHOSTARCH); \
	folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; \
	tar -C "$$folder" -xzf dist/$$name.tar.gz; cd "$$folder"; \
	$$name/gong version | grep -F "gong $(VERSION) "; \
	( PATH="$$folder/$$name"; \
	  predict --machine cray-t3e --kernel lu; \
	  gong bench --kernel dot --variant butterfly --runner bsp --p 2 --samples 6 --out run.jsonl ); \
	test -s run.html
	bin/gong version | grep -F "gong $(VERSION) "
