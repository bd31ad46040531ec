/* The fuzz targets without a fuzzer: on what has ever been found, on some of the seeds, and on seeded mutants of those.
 * `test_targets TARGET FILE...` runs one target on those files instead. */
#include "base/file.h"
#include "tests/generated/fuzz/mutate.h"
#include "tests/generated/fuzz/target.h"
#include "tests/support/check.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { STACK_BYTES = 512 << 20, EVERY_SEED = 12, MUTANTS = 600 };

typedef struct {
    const FuzzTarget *target;
    Arena arena, room;
    uint32_t accepted, refused;
} Session;

static void run_input(Session *session, const char *name, Bytes input)
{
    internal_error_context(session->target->name, name);
    bool is_accepted = fuzz_run(session->target, &session->room, input.data, input.size);
    ++*(is_accepted ? &session->accepted : &session->refused);
}

static Bytes run_file(Session *session, const char *path)
{
    Bytes input = {0};
    input.data = file_read(&session->arena, path, &input.size);
    if (CHECK_MSG(input.data, "cannot read %s", path))
        run_input(session, path, input);
    return input;
}

static void run_mutants(Session *session, const char *path, Bytes input, uint64_t count)
{
    Arena *arena = &session->arena;
    Bytes words = session->target->is_text ? mutate_read_words(arena, session->target->name) : (Bytes){0};
    for (uint64_t number = 0; number < count; number++) {
        uint64_t seed = number + input.size * count;
        Bytes mutant = input;
        for (uint64_t changes = 1 + number % 3; changes; changes--) {
            Buffer next = words.data ? mutate_text(arena, mutant, words, &seed) : mutate_bytes(arena, mutant, &seed);
            mutant = (Bytes){buffer_text(&next), next.size};
        }
        run_input(session, arena_printf(arena, "mutant %u of %s", (unsigned)number, path), mutant);
    }
}

static void test_target(Session *session)
{
    const char *name = session->target->name, *parent = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    char *folder = arena_printf(&session->arena, "%s/seeds-XXXXXX", parent);
    glob_t files;
    if (!CHECK(mkdtemp(folder)))
        return;
    CHECK(!system(
        arena_printf(&session->arena, "sh tests/generated/fuzz/seeds.sh %s '%s' %d", name, folder, EVERY_SEED)));
    if (CHECK(!glob(arena_printf(&session->arena, "%s/*", folder), 0, NULL, &files))) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            const char *path = files.gl_pathv[i];
            run_mutants(session, path, run_file(session, path), 1 + MUTANTS / files.gl_pathc);
            remove(path);
        }
        globfree(&files);
    }
    remove(folder);
    CHECK_MSG(session->accepted && session->refused, "%u accepted, %u refused", session->accepted, session->refused);

    if (!glob(arena_printf(&session->arena, "tests/generated/fuzz/findings/%s/*", name), 0, NULL, &files)) {
        for (size_t i = 0; i < files.gl_pathc; i++)
            run_file(session, files.gl_pathv[i]);
        globfree(&files);
    }
}

static void *run_tests(void *data)
{
    char **arguments = data;
    CHECK(!arguments[0] || fuzz_target_named(arguments[0]));
    for (size_t i = 0; fuzz_target_at(i); i++) {
        Session session = {.target = fuzz_target_at(i)};
        if (arguments[0] && session.target != fuzz_target_named(arguments[0]))
            continue;
        check_begin();
        if (!arguments[0] || !arguments[1])
            test_target(&session);
        for (char **path = arguments + (arguments[0] != NULL); *path; path++)
            run_file(&session, *path);
        internal_error_context(NULL, NULL);
        check_end(arena_printf(&session.arena, "fuzz target %s", session.target->name));
        arena_free(&session.arena);
        arena_free(&session.room);
    }
    return NULL;
}

/* Like the compiler, the targets need a large stack. */
int main(int argc, char **argv)
{
    pthread_attr_t attributes;
    pthread_t thread;
    if (argc < 1 || pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_BYTES) ||
        pthread_create(&thread, &attributes, run_tests, argv + 1) || pthread_join(thread, NULL))
        return EXIT_FAILURE;
    pthread_attr_destroy(&attributes);
    return check_status();
}
