# Random choices that are the same for one `seed` with every awk.
function below(bound) {
    state = (state ? state : seed * 7919 + 1) * 16807 % 2147483647
    return int(state / 128) % bound
}

function chance(percent) {
    return below(100) < percent
}

# One of the alternatives that `|` separates.
function pick(choices,    list) {
    return list[1 + below(split(choices, list, "|"))]
}
