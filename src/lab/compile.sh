#!/bin/sh
# Runs a compiler through ccache. Call it as "compile.sh COMPILER ARGUMENTS", or through a link with the
# compiler's name.
PATH=${CULPRIT_COMPILER_PATH:-$PATH}
case ${0##*/} in
  compile.sh) ;;
  *) set -- "${0##*/}" "$@" ;;
esac
compiler=$1
shift
# CMake may have taken one of those links for the compiler itself.
case $compiler in */made/compilers/*) compiler=${compiler##*/} ;; esac
[ -n "$CULPRIT_CCACHE" ] || exec "$compiler" "$@"

# Left to itself, ccache hashes what one pass of nvcc's preprocessor gives, and so misses an edit that only
# the host or one architecture sees. With a list of dependencies it hashes those files whole.
case ${compiler##*/} in
  nvcc*)
    case " $* " in
      *" -MD "* | *" --generate-dependencies-with-compile "*) ;;
      *" -MMD "* | *" --generate-nonsystem-dependencies-with-compile "*) ;;
      *" -c "*) set -- "$@" -MD ;;
      *) exec "$compiler" "$@" ;;
    esac
    ;;
esac
exec "$CULPRIT_CCACHE" "$compiler" "$@"
