# awk -v root=SOURCE_TREE -f amalgamate.awk FILE...: prints the runtime's .c files as one, each header where it is first
# included. A macro ends with the one .c file that can see it, so only static names have to differ between files.

function fail(message) {
  print "amalgamate: " message >"/dev/stderr"
  exit 1
}

function load(path,    line, status) {
  if (path in line_count) return
  while ((status = getline line <(root "/" path)) > 0) lines[path, ++line_count[path]] = line
  if (status < 0) fail("cannot read " path)
  close(root "/" path)
}

# The private header that a line includes, or "".
function included(line,    parts) {
  if (line !~ /^#include "[a-z]+\//) return ""
  split(line, parts, "\"")
  return "src/" parts[2]
}

function count_user(path, unit,    i, header) {
  if (last_user[path] == unit) return
  last_user[path] = unit
  users[path]++
  load(path)
  for (i = 1; i <= line_count[path]; i++) if ((header = included(lines[path, i])) != "") count_user(header, unit)
}

function copy(path,    i, line, header, words) {
  if (copied[path]++) return
  print "/* ---- " path " ---- */"
  for (i = 1; i <= line_count[path]; i++) {
    line = lines[path, i]
    if ((header = included(line)) != "") copy(header)
    else if (line != "#include \"skirmish.h\"") print line
    if (users[path] == 1 && line ~ /^#define /) {
      split(line, words, /[ (]/)
      endings = endings "#undef " words[2] "\n"
    }
  }
}

BEGIN {
  for (i = 1; i < ARGC; i++) if (ARGV[i] ~ /\.c$/) units[++unit_count] = ARGV[i]
  for (i = 1; i <= unit_count; i++) count_user(units[i], i)
  print "/* The whole Skirmish runtime, in C11. Compile it with skirmish.h beside it."
  print " * `make amalgamation` wrote it from the files named below, so make any change there. */"
  print "#include \"skirmish.h\"\n"
  for (i = 1; i <= unit_count; i++) {
    endings = ""
    copy(units[i])
    print endings
  }
}
