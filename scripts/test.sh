#!/bin/sh
# Sets up all that the tests need under .dev/, then runs them. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."

install_from_debian() {
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq "$@"
}

has_vulkan_tools() {
    [ -x .dev/tools/bin/spirv-val ] ||
        { command -v spirv-val && ls /usr/share/vulkan/icd.d/lvp_icd*.json; } >/dev/null 2>&1
}

if ! has_vulkan_tools; then
    if conda=$(command -v micromamba || command -v conda); then
        "$conda" create --yes --quiet --prefix "$PWD/.dev/tools" --override-channels \
            --channel conda-forge spirv-tools mesa-lavapipe libvulkan-loader
    else
        install_from_debian spirv-tools mesa-vulkan-drivers libvulkan1
    fi
fi
# The tests compile the C headers that Spirula writes.
command -v cc >/dev/null || install_from_debian gcc libc6-dev
python3 -c "import ensurepip" 2>/dev/null || install_from_debian python3-venv

if ! cmp -s pyproject.toml .dev/installed.toml; then
    python3 -m venv .dev/venv
    .dev/venv/bin/python -m pip install --quiet --editable ".[test,lint]"
    cp pyproject.toml .dev/installed.toml
fi

exec .dev/venv/bin/python -m pytest --quiet --numprocesses auto "$@"
