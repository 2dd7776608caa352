#!/bin/sh
# Prints a C file that holds FILE's bytes, as lib/base/embed.h describes. Usage: embed.sh FILE
set -eu
name=$(printf '%s' "${1##*/}" | tr -c 'A-Za-z0-9' _)
echo '#include "base/embed.h"'
echo 'static const unsigned char bytes[] = {'
od -An -v -tu1 "$1" | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
echo "const struct span embedded_$name = { (const char *)bytes, sizeof bytes - 1 };"
