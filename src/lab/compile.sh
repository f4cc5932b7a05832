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
    for word; do # ccache knows only the short spellings.
      shift
      case $word in
        --generate-dependencies-with-compile) word=-MD ;;
        --generate-nonsystem-dependencies-with-compile) word=-MMD ;;
        --dependency-output) word=-MF ;;
      esac
      set -- "$@" "$word"
    done
    case " $* " in
      *" -MD "* | *" -MMD "*) ;;
      *" -c "*) set -- "$@" -MD ;;
      *) exec "$compiler" "$@" ;;
    esac
    ;;
esac

# Builds side by side reach the same file together, and would all miss the cache. So the first compiles it
# while the others wait. A wrong guess at "the same" costs time alone: ccache decides what it hands out.

# Paths are the same in every build but for the name of its folder.
folder=${CCACHE_BASEDIR%/*}
folder=${folder##*/}
portable() { sed "s|/$folder/made|/@/made|g"; }

# A pipe can be read only once, and an output that is named in another way would be given the list.
can_list_inputs() {
  while [ $# -gt 0 ]; do
    case $1 in
      - | /dev/* | /proc/* | -o?* | --output* | @* | --options-file=*) return 1 ;;
      --options-file) case $2 in */includes_CUDA.rsp) ;; *) return 1 ;; esac ;; # CMake's has no output.
    esac
    [ ! -p "$1" ] || return
    shift
  done
}

list_inputs() {
  skip=
  for word; do
    shift
    case ${skip:-$word} in
      -o | -MF | -MT | -MQ) skip=next ;;
      next | -c | -MD | -MMD | -MP) skip= ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  "$compiler" -M "$@" | sed 's/\\$//' | portable
}

wait_for_twin() {
  can_list_inputs "$@" || return
  # One build's list serves all: where they include other files, they also differ in a listed one.
  inputs=$CULPRIT_TURNS/$(printf '%s\n' "$compiler" "$PWD" "$@" | portable | cksum | tr ' ' -)
  # shellcheck disable=SC2094 # The lock keeps readers and the writer apart.
  { flock 8 && { [ -s "$inputs" ] || list_inputs "$@" >&8; }; } 8>>"$inputs" || return
  contents=$(sed "s|/@/made|/$folder/made|g" "$inputs" | xargs cat | cksum | tr ' ' -)
  [ "${contents#*-}" != 0 ] && command exec 9>>"$inputs-$contents" || return
  # ccache forgets one of two versions of a file that are compiled at once, unless they are kept apart.
  export CCACHE_NAMESPACE="$CCACHE_NAMESPACE-$contents"
  flock --nonblock 9 || { flock --shared 9 && exec 9>&-; }
}

case ${CULPRIT_TURNS:+" $* "} in
  *" -c "*)
    # A build that ran alone may have stored it. With this prefix, a miss fails at once.
    CCACHE_PREFIX=false "$CULPRIT_CCACHE" "$compiler" "$@" && exit
    wait_for_twin "$@" 2>/dev/null </dev/null
    ;;
esac
exec "$CULPRIT_CCACHE" "$compiler" "$@"
