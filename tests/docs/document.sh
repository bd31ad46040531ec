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
# One shell runs a document's commands, in order, in a new folder that holds a copy of examples/. The programs are
# on its PATH, and compile for gfx1100 and run on the simulator whatever the machine has. $BUILD and $PROJECT are set.

check_document() {
    steps=$(mktemp -d "$work/document.XXXXXX")
    mkdir "$steps/folder"
    cp -R examples "$steps/folder"
    awk -v steps="$steps" -f tests/docs/extract.awk "$1" || return
    (
        export BUILD PROJECT="$PWD" PATH="$BUILD/bin:$PATH" BARRACUDA_ARCH=gfx1100 BARRACUDA_DEVICE=sim LC_ALL=C
        cd "$steps/folder" && sh "$steps/script" </dev/null
    )
    awk -v steps="$steps" -v document="$1" -f tests/docs/compare.awk "$steps/list"
}
