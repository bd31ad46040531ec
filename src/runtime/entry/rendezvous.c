/* rendezvous.c - finding the copy of the runtime that serves this process.
 *
 * Symbols cannot do that: a library that is loaded with RTLD_LOCAL, or a program, hides its own. So each copy has an
 * ELF note that leads to its choice, and the loader lists the notes of all. */
#define _GNU_SOURCE /* NOLINT: for dl_iterate_phdr and dladdr */
#include "runtime/entry/entry.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#define NOTE_NAME "barracuda"

/* NULL until this copy has chosen; atomic. */
__attribute__((used, visibility("hidden"))) const Runtime *barracuda_chosen_runtime;

/* The note's value is the distance from there to the variable. */
__asm__(".pushsection .note.barracuda, \"a\", %note\n"
        ".balign 4\n"
        ".long 10, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".balign 4\n"
        ".long barracuda_chosen_runtime - .\n"
        ".popsection");

static pthread_once_t choosing = PTHREAD_ONCE_INIT;
static void *serving_library; /* held, so that it stays while this copy needs it */

static const Runtime *runtime_in_notes(const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t value = align_up(at + sizeof *note + note->n_namesz, alignment);
        at = align_up(value + note->n_descsz, alignment);
        if (at > size || note->n_namesz != sizeof NOTE_NAME || note->n_descsz != sizeof(int32_t) ||
            memcmp(note + 1, NOTE_NAME, sizeof NOTE_NAME) != 0)
            continue;
        const void *variable = notes + value + *(const int32_t *)(const void *)(notes + value);
        const Runtime *runtime = __atomic_load_n((const Runtime *const *)variable, __ATOMIC_ACQUIRE);
        if (runtime && runtime->stamp == own_runtime.stamp)
            return runtime;
    }
    return NULL;
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    const Runtime **found = (const Runtime **)data;
    (void)size;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum && !*found;
         segment++)
        if (segment->p_type == PT_NOTE)
            *found = runtime_in_notes((const char *)(object->dlpi_addr + segment->p_vaddr), /* NOLINT: an address */
                                      segment->p_memsz, MAX(segment->p_align, 4));
    return *found != NULL;
}

static void choose(void)
{
    const Runtime *found = NULL;
    Dl_info library;
    dl_iterate_phdr(search_object, (void *)&found);
    if (found && dladdr(found, &library))
        serving_library = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    __atomic_store_n(&barracuda_chosen_runtime, found ? found : &own_runtime, __ATOMIC_RELEASE);
}

const Runtime *entry_runtime(void)
{
    if (!__atomic_load_n(&barracuda_chosen_runtime, __ATOMIC_ACQUIRE))
        pthread_once(&choosing, choose);
    return barracuda_chosen_runtime;
}

/* The loader runs one library's constructors at a time, so two copies never choose at once. */
__attribute__((constructor)) static void choose_when_loaded(void)
{
    entry_runtime();
}

/* With this priority, the library's own destructors have made their last calls. */
__attribute__((destructor(101))) static void let_go(void)
{
    if (serving_library)
        dlclose(serving_library);
}
