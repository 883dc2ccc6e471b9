# awk -v root=SOURCE_TREE -f gather.awk: prints prelude.h with the project's headers in place, so that native code needs
# only the C library's. The prototype of each function in NATIVE_IMPORTS becomes a pointer to it.

function copy(path,    file, line, parts, name, status) {
  if (copied[path]++) return
  file = root "/src/" path
  while ((status = getline line <file) > 0) {
    if (line ~ /^#include "/) {
      split(line, parts, "\"")
      copy(parts[2])
      continue
    }
    name = match(line, /sk_[a-z_]+\(/) ? substr(line, RSTART, RLENGTH - 1) : ""
    if (name in imported && line ~ /^[A-Za-z]/ && line !~ /^(static|DO)/) {
      sub(name, "(*" name ")", line)
      line = "static " line
    }
    print line
  }
  if (status < 0) exit 1
  close(file)
}

BEGIN {
  list = root "/src/vm/native.h"
  while ((getline line <list) > 0) if (split(line, parts, /[()]/) > 2 && parts[1] == "  X") imported[parts[2]] = 1
  close(list)
  copy("native/prelude.h")
}
