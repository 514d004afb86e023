#!/usr/bin/env bash
# Gradescope runs this, as root, for each submission.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
rm -f "$root/results/results.json"
cd "$root/source"
export OPENBLAS_NUM_THREADS=1
exec "$root/runtime/venv/bin/python" -m autograder.gradebooks.gradescope.run "$root"
