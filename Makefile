MVN ?= mvn -B
PREFIX ?= /usr/local

# A shell leaves the tilde of PREFIX=~/.local alone unless it is bash.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
VERSION := $(shell sed -n 's,^  <version>\(.*\)</version>,\1,p' pom.xml)
RELEASE := holdup-$(VERSION)
BUILT := cli/target/built
DEMO := target/demo
COMMA := ,

.PHONY: build demo check test format clean prerequisites release dist install uninstall
.PHONY: screenshot bench bench-page accuracy fuzz stress

build: prerequisites
	$(MVN) -q -Dquick -Dmaven.test.skip package
	@packaging/link-runtime.sh cli/target
	@packaging/create-aot-cache.sh cli/target
	@bin/holdup --version
	@touch $(BUILT)

# Five runs a side are the fewest that can give a verdict. Maven is started only if a source is newer than the build.
demo:
	@[ -z "$$(find pom.xml */pom.xml */src/main -newer $(BUILT) 2>&1)" ] || $(MAKE) build
	bin/holdup bench --sample sinval --runs 5 --warmup 500ms --duration 600ms --force -o $(DEMO) >/dev/null
	bin/holdup report $(DEMO)/spinlock --top 3
	bin/holdup report $(DEMO)/optimistic --top 3
	bin/holdup compare $(DEMO)

prerequisites:
	@packaging/prerequisites.sh $(firstword $(MVN))

release: prerequisites
	$(MVN) -q -Dquick -Dmaven.test.skip -Ppublish package
	rm -rf target/$(RELEASE)
	packaging/assemble.sh $(VERSION) target/$(RELEASE)

dist: release
	tar -czf target/$(RELEASE).tar.gz --owner=0 --group=0 -C target $(RELEASE)

install: release
	packaging/install.sh "$(DESTDIR)$(PREFIX)" target/$(RELEASE)

uninstall:
	packaging/install.sh "$(DESTDIR)$(PREFIX)"

# The linters, the type checks and the unit tests. Only modules that changed are compiled again.
check: prerequisites
	$(MVN) -q -T 2 test

test: prerequisites
	$(MVN) clean verify

# The README's picture of the page, from a fresh recording. Chromium's sandbox does not start as root.
screenshot: build
	@mkdir -p target
	bin/holdup record --sample ssi --variant spinlock --duration 5s --force -o target/ssi.jfr
	bin/holdup flame target/ssi.jfr -o target/ssi.html
	chromium --headless --disable-gpu --disable-background-networking --log-level=3 --hide-scrollbars \
		$$([ "$$(id -u)" != 0 ] || echo --no-sandbox) --window-size=1280,1380 --screenshot=docs/screenshot.png target/ssi.html

bench-page: prerequisites
	$(MVN) -q -Dquick -pl cli -am verify -Dtest=none -Dit.test=PageBenchmark \
		-Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false

# Outside CI. SEEDS may name more directories of inputs to start from.
FUZZ_SECONDS ?= 600
FUZZ_READERS ?= perf collapsed logs jfr
fuzz: build
	$(MVN) -q -Dquick -pl analyzer -am test-compile
	for jar in jazzer jazzer-api; do $(MVN) -q -N dependency:copy -DoutputDirectory=target/fuzz/lib \
	    -Dartifact=com.code-intelligence:$$jar:0.30.0 || exit; done
	analyzer/src/test/fuzz.sh $(FUZZ_SECONDS) $(FUZZ_READERS)

# Outside CI: jcstress on the lock-free code that hooks share with the sampler. STRESS_MODE=default runs much longer.
STRESS_MODE ?= sanity
stress: prerequisites
	$(MVN) -q -Dquick -pl probe test-compile dependency:build-classpath -Dmdep.outputFile=target/test-classpath
	cd probe/target && java -cp classes:test-classes:$$(cat test-classpath) org.openjdk.jcstress.Main -m $(STRESS_MODE) \
	    -c $$(getconf _NPROCESSORS_ONLN)

format:
	$(MVN) -q spotless:apply
	cd flamegraphs/web && { [ -d node_modules ] || npm ci --ignore-scripts; } && npm run --silent format

clean:
	$(MVN) -q clean

# Each prints the rows of a table in docs/. ONLY='ReadingBenchmark#text' picks some, and ROUNDS=20 narrows the intervals.
BENCHMARK = $(MVN) -q -Dquick -pl cli -am verify -Dtest=none $(if $(ROUNDS),-Drounds=$(ROUNDS)) \
	-Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false -Dit.test=

bench: build
	@printf '| work | against | measured (95%% interval) | target |\n| --- | --- | --- | --- |\n'
	@$(BENCHMARK)'$(or $(ONLY),ReadingBenchmark$(COMMA)RecordingBenchmark)'

accuracy: build
	@printf '| program | JDK | site | Holdup | its blame | JFR | async-profiler |\n| --- | --- | --- | --- | --- | --- | --- |\n'
	@$(BENCHMARK)AccuracyBenchmark
	@printf '\n| workload | planted method | findings when clean | findings when idle |\n| --- | --- | --- | --- |\n'
	@$(BENCHMARK)CorpusBenchmark
	@$(BENCHMARK)MatrixBenchmark
