# Every target sets up what it needs inside this folder: the environment in .conda/, the rest in build/.
ENV := $(CURDIR)/.conda
JOBS ?= $(shell nproc)
USER_PATH := $(PATH)
export PATH := $(ENV)/bin:$(PATH)
# With these, ccache serves one build folder from another, such as the one that pip makes.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_SLOPPINESS := locale

.PHONY: build command demo reproduce test data release-check lint docs clean benchmark scaling

build: build/build.ninja
	cmake --build build --parallel $(JOBS)

# Only build/bin/hgcn, which takes a fraction of the time.
command: build/build.ninja
	cmake --build build --parallel $(JOBS) --target hgcn_cli

demo: command
	scripts/demo.sh build/bin/hgcn results/demo

# Every experiment of both papers, from the folder that `make data` fills, or from DATA=folder.
DATA ?= data
reproduce: command
	scripts/reproduce.sh build/bin/hgcn "$(DATA)" results/papers

test: build
	ctest --test-dir build --verbose --no-tests=error
	python -m pytest

# The downloader is plain Python, so it runs from the source, before anything is built.
data: .conda/.created
	PYTHONPATH=bindings/hgcn python -m datasets --folder data

release-check: build
	python -m pytest -m release

lint: build/build.ninja .cache/lint/.created .cache/mypy/.created
	.cache/mypy/bin/mypy
	scripts/lint.sh "$(CURDIR)/.cache/lint" "$(ENV)"

docs: command
	build/bin/hgcn options > docs/options.md

# ARGS picks rows and options, as in `make benchmark ARGS="metrics --threads 4"`.
benchmark: build .cache/peers/.created
	PYTHONPATH=build/python .cache/peers/bin/python -m benchmarks.compare $(ARGS)

scaling: build
	PYTHONPATH="$(CURDIR)/build/python" python -m benchmarks.scaling $(ARGS)

clean:
	rm -rf build build-*

.conda/.created: environment.yml
.cache/lint/.created: .ci/tools.yml
.conda/.created .cache/lint/.created:
	PATH="$(USER_PATH)" scripts/create_env.sh $< "$(CURDIR)/$(@D)"
	touch $@

# mypy can only parse the environment's packages under the same version of Python.
.cache/mypy/.created: .conda/.created
	python -m venv --clear --system-site-packages $(@D)
	$(@D)/bin/pip install --quiet 'mypy==2.3.*'
	touch $@

# The peers share the environment's Torch. PecanPy's own list of dependencies would downgrade NumPy.
.cache/peers/.created: benchmarks/requirements.txt .conda/.created
	python -m venv --clear --system-site-packages $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	$(@D)/bin/pip install --quiet --no-deps pecanpy==2.0.9
	touch $@

build/build.ninja: .conda/.created
	cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$(ENV)" \
	  -DCMAKE_C_COMPILER="$(ENV)/bin/gcc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++" \
	  -DCMAKE_CXX_COMPILER_LAUNCHER="$(ENV)/bin/ccache" -DPython_EXECUTABLE="$(ENV)/bin/python"
