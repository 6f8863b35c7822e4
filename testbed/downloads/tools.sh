#!/usr/bin/env bash
# Installs what the scripts beside this one need besides release/tools.sh. Needs Debian and root.
set -euo pipefail

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends wine wine64 qemu-user file unzip
