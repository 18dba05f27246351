# Sourced by the other scripts: makes .venv, and installs into it when the dependencies have changed.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

just_installed=

install() {
    local name=$1 python=${PYTHON:-python3}
    shift
    command -v "$python" >/dev/null || python=python
    if [ ! -d .venv ]; then
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            { echo "dagviz needs Python 3.11 or later. Set PYTHON to one." >&2; exit 1; }
        "$python" -m venv .venv
    fi
    bin=.venv/bin
    [ -d "$bin" ] || bin=.venv/Scripts
    if ! cmp -s pyproject.toml ".venv/installed-$name"; then
        echo "Installing into .venv; this takes a minute or two, once."
        if command -v uv >/dev/null; then
            uv pip install --quiet --python .venv "$@"
        else
            "$bin/python" -m pip install --quiet "$@"
        fi
        cp pyproject.toml ".venv/installed-$name"
        just_installed=yes
    fi
}
