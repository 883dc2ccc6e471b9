AC_PREREQ([2.69])
dnl The version is also SK_VERSION in src/skirmish.h; a test holds the two equal.
AC_INIT([Skirmish], [0.1.0], [], [skirmish])
AC_CONFIG_SRCDIR([src/skirmish.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
m4_pattern_forbid([^(AX|PKG_CHECK)_])

AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
LT_INIT

dnl SK_TRY_FLAG(VARIABLE, FLAG): appends FLAG to VARIABLE if the compiler takes it.
AC_DEFUN([SK_TRY_FLAG], [
  AC_MSG_CHECKING([whether $CC takes $2])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Werror $2"
  AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])], [takes=yes; $1="$$1 $2"], [takes=no])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$takes])
  AC_SUBST([$1])
])

dnl Fused multiply-add would make the last digit of a report depend on the compiler and the processor.
SK_TRY_FLAG([CODE_CFLAGS], [-ffp-contract=off])
SK_TRY_FLAG([CODE_CFLAGS], [-fvisibility=hidden])
SK_TRY_FLAG([CODE_CFLAGS], [-fno-semantic-interposition])

dnl A game ships the runtime, so it is kept small.
SK_TRY_FLAG([RUNTIME_CFLAGS], [-fno-unroll-loops])
SK_TRY_FLAG([RUNTIME_CFLAGS], [-falign-functions=8])
SK_TRY_FLAG([RUNTIME_CFLAGS], [-falign-jumps=1])
SK_TRY_FLAG([RUNTIME_CFLAGS], [-falign-loops=1])

dnl Left alone, GCC would keep the quick interpreter's place on the stack, slow the generator down with vector instructions,
dnl and merge jumps that are best predicted apart.
SK_TRY_FLAG([QUICK_CFLAGS], [-fira-region=one])
SK_TRY_FLAG([QUICK_CFLAGS], [-fno-tree-slp-vectorize])
SK_TRY_FLAG([QUICK_CFLAGS], [-fno-crossjumping])
SK_TRY_FLAG([QUICK_CFLAGS], [-fno-tree-tail-merge])

dnl AC_PROG_YACC and AC_PROG_LEX would settle for tools that cannot make a reentrant parser.
AC_ARG_VAR([BISON], [the bison parser generator, 3.6 or later])
AC_ARG_VAR([FLEX], [the flex scanner generator])
AC_CHECK_PROGS([BISON], [bison])
AC_CHECK_PROGS([FLEX], [flex])
AS_IF([test -z "$BISON" || test -z "$FLEX"], [AC_MSG_ERROR([flex and bison are needed; ./bootstrap installs them])])

PKG_CHECK_MODULES([UTF8PROC], [libutf8proc])
dnl libcsv has no pkg-config file.
AC_ARG_VAR([CSV_LIBS], [linker flags for libcsv])
AS_IF([test -z "$CSV_LIBS"], [AC_CHECK_LIB([csv], [csv_parse], [CSV_LIBS=-lcsv], [AC_MSG_ERROR([libcsv is needed, to read spreadsheets])])])
AS_CASE([$host_os], [mingw*], [windows=yes], [windows=no])
AM_CONDITIONAL([WINDOWS], [test "$windows" = yes])
AS_IF([test "$windows" = yes], [
  AC_CHECK_TOOL([WINDRES], [windres])
  line_editor=
], [line_editor=libedit])
PKG_CHECK_MODULES([COMMAND], [jansson gmp $line_editor])
AS_IF([test -z "$line_editor"], [COMMAND_CFLAGS="$COMMAND_CFLAGS -DSK_NO_LIBEDIT"])
COMMAND_LIBS="$COMMAND_LIBS -lm -pthread"
AC_CHECK_FUNC([dlopen], [], [AC_CHECK_LIB([dl], [dlopen], [COMMAND_LIBS="$COMMAND_LIBS -ldl"])])

dnl Only `make check` needs these two, and it says so if one is missing.
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_ARG_VAR([PYTHON], [Python 3.9 or later, which runs the tests])
AC_CHECK_PROGS([PYTHON], [python3], [python3])

dnl Where objcopy can do it, the compiler's static archive hides every name outside its interface.
AC_CHECK_TOOL([OBJCOPY], [objcopy])
sealed=no
AS_IF([test "$enable_static" = yes && test "$with_gnu_ld" = yes && test -n "$OBJCOPY"], [sealed=yes])
AS_CASE(["$CFLAGS"], [*-flto*], [sealed=no])
AS_IF([test "$windows" = yes], [sealed=no])
dnl It holds libcsv too, if there is a static one, so that a game links it with -lutf8proc alone.
static_csv=`$CC -print-file-name=libcsv.a`
AS_IF([test -f "$static_csv"], [AC_SUBST([SEALED_LIBS], [$static_csv])])
AM_CONDITIONAL([SEALED_ARCHIVE], [test "$sealed" = yes])
AM_CONDITIONAL([LIBTOOL_COMPILER], [test "$enable_shared" = yes || test "$sealed" = no])

AC_CONFIG_FILES([Makefile src/skirmish.pc src/skirmish-compiler.pc src/skirmish-forecast.pc])
AC_OUTPUT
