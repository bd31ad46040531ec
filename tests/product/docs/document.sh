# Sourced after check.sh. `check_document FILE.md` runs the document's examples and compares what they print.
#
# The first line of a fenced block says what it is. Any other block is left alone.
#
#   ```console              Lines that start with "$ " are commands, and the lines after each are its output and errors.
#                           A command that fails must be followed by `$ echo $?`. A final backslash continues one.
#   ```cuda file=k.cu       The block is written to that file, for later commands.
#   ```cuda from=PATH       The block is an excerpt of that file of the project.
#   ```diff to=PATH         The block's unchanged and removed lines are an excerpt of that file.
#
# In output and in excerpts, a line of `...` stands for any lines, and `...` within a line for any text.
# One shell runs a document's commands, in order, in a new folder that holds a copy of examples/. The programs are on its
# PATH, and compile for gfx1100 and run on the simulator whatever the machine has. $BUILD and $PROJECT are set.
#
# Of a document with the line `<!-- changes the project -->`, only the excerpts are checked. `follow_document` does the
# rest, in a copy of the project's sources, to which it applies each diff.

# run_document DOCUMENT FOLLOWS BUILD PATH...: the paths are copied to the new folder, which BUILD may be relative to.
run_document() (
    document=$1
    steps=$(mktemp -d "$work/document.XXXXXX")
    awk -v steps="$steps" -v follows="$2" -f tests/product/docs/extract.awk "$document" || exit
    export BUILD="$3" PROJECT="$PWD" BARRACUDA_ARCH=gfx1100 BARRACUDA_DEVICE=sim LC_ALL=C
    shift 3
    mkdir "$steps/folder" && cp -R "$@" "$steps/folder" || exit
    (cd "$steps/folder" && mkdir -p "$BUILD" && PATH=$(cd "$BUILD" && pwd)/bin:$PATH sh "$steps/script" </dev/null)
    awk -v steps="$steps" -v document="$document" -f tests/product/docs/compare.awk "$steps/list"
)

check_document() {
    run_document "$1" 0 "$BUILD" examples
}

follow_document() {
    run_document "$1" 1 build Makefile examples include isa src tests
}
