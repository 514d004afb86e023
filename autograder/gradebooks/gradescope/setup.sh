#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
runtime=$root/runtime
cd "$root/source"

# Student code may run as another user, who must be able to read Python and its libraries.
umask 022

if [[ $(ldconfig -p) != *libseccomp.so.2* ]] || ! python3 -m pip --version >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y libseccomp2 python3-pip
fi

# The image's own Python may be too old. uv fetches the right one if it finds none.
if ! command -v uv >/dev/null; then
  python3 -m pip install --no-cache-dir --target "$runtime/uv" uv
  PATH=$runtime/uv/bin:$PATH
fi
export UV_PYTHON_INSTALL_DIR=$runtime/python UV_NO_CACHE=1
uv venv --no-project --allow-existing --python "$(cat python-version)" "$runtime/venv"
uv pip install --python "$runtime/venv/bin/python" --compile-bytecode -r requirements.txt

"$runtime/venv/bin/python" -m autograder.gradebooks.gradescope.run --rehearse "$root"
