# Writes the runtime's exported functions (part=entries) or the table that they call through (part=table); see entry.h.
# The input is the public headers, preprocessed as for --default-stream per-thread.

/^#pragma redefine_extname/ { has_per_thread_form[$3] = 1 }
!/^#/ { text = text " " $0 }

# "void *to, size_t size" gives "to, size".
function names_of(parameters,    list, count, i, names) {
    if (parameters == "void")
        return ""
    count = split(parameters, list, ",")
    for (i = 1; i <= count; i++) {
        match(list[i], /[A-Za-z0-9_]+ *$/)
        names = names (i > 1 ? ", " : "") substr(list[i], RSTART)
    }
    return names
}

function write_entry(result, name, parameters, number,    call, gives) {
    call = "((__typeof__(" name ") *)runtime->functions[" number "])(" names_of(parameters) ")"
    if (result == "cudaError_t " && name !~ /LastError$/)
        call = "runtime->end_call(\"" name "\", " call ")"
    gives = result == "void " ? "" : "return "
    print result name "(" parameters ")\n{\n    const Runtime *runtime = entry_runtime();\n    " gives call ";\n}"
    if (name in has_per_thread_form) {
        print "__attribute__((visibility(\"default\"))) " result name "_per_thread(" parameters ")\n{"
        print "    const Runtime *runtime = entry_runtime();\n    runtime->default_to_own_stream(true);"
        print "    " result "given = " call ";\n    runtime->default_to_own_stream(false);\n    return given;\n}"
    } else if (parameters ~ /(cudaStream_t|CUstream) [a-z]/ && name !~ /Destroy/) {
        print "#error \"" name " takes a stream, so barracuda/common/per_thread.h must list it\""
    }
}

END {
    print "#include \"runtime/entry/entry.h\""
    if (part == "table")
        print "#include \"runtime/cudart/failures.h\"\n#include \"runtime/cudart/streams.h\"\nstatic AnyFunction *const functions[] = {"
    gsub(/[ \t]+/, " ", text)
    count = split(text, declarations, /[;}]/)
    for (i = 1; i <= count; i++) {
        line = declarations[i]
        sub(/^ /, "", line)
        if (line ~ /^(typedef|extern|static)/ || !match(line, /[ *](cuda[A-Z]|cu[A-Z]|__barracuda)[A-Za-z0-9_]*\(/))
            continue
        name = substr(line, RSTART + 1, RLENGTH - 2)
        # NVRTC's library defines these.
        if (name ~ /^cuLink/)
            continue
        if (name ~ /^cu[A-Z]/)
            calls = calls "    {\"" name "\", (AnyFunction *)" name ", " \
                (name in has_per_thread_form ? "(AnyFunction *)" name "_per_thread" : "NULL") "},\n"
        # lookup.c defines these.
        if (name ~ /GetProcAddress|GetDriverEntryPoint|FindDriverCall/)
            continue
        if (part == "table")
            print "    (AnyFunction *)" name ","
        else
            write_entry(substr(line, 1, RSTART), name, substr(line, RSTART + RLENGTH, length(line) - RSTART - RLENGTH), written++)
    }
    if (part == "table")
        print "};\nconst Runtime own_runtime = {" stamp "U, failures_end_call, stream_default_to_own, functions};"
    else
        print "const DriverCall driver_calls[] = {\n" calls "    {NULL, NULL, NULL}};"
}
