# Turns a document into a shell script and a list of steps, in the folder `steps`. document.sh has the rules.
# A step is named by its line. NAME.want is what the document shows; the script leaves NAME.got and NAME.status.

function begin_step(label) {
    close(want)
    want = steps "/" NR ".want"
    printf "" >want
    print NR, label >list
}

function run(command) {
    printf "(exit $status); {\n%s\n} >'%s/%d.got' 2>&1\n", command, steps, step >script
    printf "status=$?; echo $status >'%s/%d.status'\n", steps, step >script
}

function value_of(key,    i) {
    for (i = 2; i <= NF; i++)
        if (index($i, key "=") == 1)
            return substr($i, length(key) + 2)
    return ""
}

function open_block(    path) {
    step = NR
    kind = "other"
    if (only_excerpts && value_of("from") value_of("to") == "") {
        return
    } else if (follows && (path = value_of("to")) != "") {
        kind = "change"
        begin_step("change " path)
        run("awk -f tests/product/docs/apply.awk '" want "' '" path "' >changed && mv changed '" path "' && cat '" want "'")
    } else if ($1 == "```console") {
        kind = "console"
        step = 0
    } else if ((path = value_of("file")) != "") {
        kind = "file"
        begin_step("write " path)
        run("cp '" want "' '" path "' && cat '" path "'")
    } else if ((path = value_of("from") value_of("to")) != "") {
        kind = value_of("to") != "" ? "diff" : "excerpt"
        begin_step("excerpt of " path)
        run("cat \"$PROJECT/" path "\"")
        print "..." >want
    }
}

function fail(text) {
    print FILENAME ":" NR ": " text
    failed = 1
    exit
}

BEGIN {
    script = steps "/script"
    list = steps "/list"
    print "status=0" >script
    printf "" >list
}

/^<!-- changes the project -->/ { only_excerpts = !follows }

/^```/ {
    if (kind == "excerpt" || kind == "diff")
        print "..." >want
    if (kind == "")
        open_block()
    else
        kind = ""
    next
}

kind == "console" && (command != "" || /^\$ /) {
    if (command == "") {
        step = NR
        begin_step($0)
    }
    command = command == "" ? substr($0, 3) : command "\n" $0
    if (!/\\$/) {
        run(command)
        command = ""
    }
    next
}

kind == "console" && !step { fail("a console block must start with a command") }
kind == "diff" && !/^\+/ { print substr($0, 2) >want }
kind == "console" || kind == "file" || kind == "excerpt" || kind == "change" { print >want }

END {
    if (!failed && kind != "")
        print FILENAME ": a block is never closed"
    exit failed || kind != ""
}
