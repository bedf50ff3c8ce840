#!/usr/bin/env bash
# Gradescope runs this once, to make the image. Add any packages that submissions need.
set -euo pipefail
cd /autograder/source

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    g++ make unzip meson ninja-build pkg-config libglib2.0-dev libjansson-dev libpng-dev \
    libseccomp-dev ocl-icd-opencl-dev pocl-opencl-icd
apt-get install -y -qq --no-install-recommends oclgrind || echo "Without Oclgrind, races cannot be marked."

mkdir classay
tar --extract --file classay.tar.gz --directory classay
meson setup --prefix "$PWD/installed" -Dtools=enabled -Dtests=disabled -Dpeers=disabled classay/build classay
meson install -C classay/build
rm -rf classay

# Submissions run as another user, who must not read the rubric, the seed or the solvers.
chmod 700 .
