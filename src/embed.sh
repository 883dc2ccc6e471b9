#!/bin/sh
# embed.sh NAME FILE: prints C that holds FILE as the NUL-terminated array NAME, with its length in NAME_size.
set -eu

bytes=$(od -An -v -tu1 "$2")
echo '#include <stddef.h>'
echo "const unsigned char $1[] = {"
echo "$bytes" | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
echo "const size_t $1_size = sizeof $1 - 1;"
