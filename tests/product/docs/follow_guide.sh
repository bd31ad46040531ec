#!/bin/sh
# Carries out docs/extending.md in a copy of the project. That takes two builds, so `make test` leaves it out.
. tests/support/check.sh
. tests/product/docs/document.sh
export CFLAGS="${CFLAGS:--O0 -Werror}"
unset MAKEFLAGS

check "docs/extending.md can be followed" follow_document docs/extending.md | summarise
